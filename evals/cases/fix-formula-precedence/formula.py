"""Evaluates arithmetic with + - * / ^ and parentheses, by the rules of school algebra."""

import re


def evaluate(text):
    return Parser(re.findall(r"\d+(?:\.\d+)?|\S", text)).sum()


class Parser:
    def __init__(self, tokens):
        self.tokens = tokens

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def sum(self):
        value = self.product()
        if sign := self.take("+", "-"):
            return value + self.sum() if sign == "+" else value - self.sum()
        return value

    def product(self):
        value = self.power()
        while sign := self.take("*", "/"):
            value = value * self.power() if sign == "*" else value / self.power()
        return value

    def power(self):
        value = self.atom()
        while self.take("^"):
            value **= self.atom()
        return value

    def atom(self):
        if self.take("-"):
            return -self.atom()
        if self.take("("):
            value = self.sum()
            self.take(")")
            return value
        return float(self.tokens.pop(0))
