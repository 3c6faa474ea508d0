// For tests of what the DOM does not show: the props of a child, an instance, or the elements that a component returns.
// These helpers use only React's public API. A test of what a user sees needs none of them.
import * as React from "react";
import { render } from "@testing-library/react";

// The types of these differ from version to version.
const { Component, cloneElement, createElement, isValidElement } = React as any;

const STUB_TAG = "component-stub";
const reactElements = new WeakMap<Element, any>();
const latestRenders = new Map<any, { instance: any; output: any }>();
const mountedCopies = new Map<any, Map<any, () => any>>();

beforeEach(() => {
  latestRenders.clear();
  mountedCopies.forEach((copies) => copies.clear());
});

const isClass = (type: any): boolean => Boolean(type.prototype && type.prototype.isReactComponent);
const isComponent = (type: any): boolean => typeof type === "function" || Boolean(type.render || type.type);
const isData = (value: any): boolean => value !== null && Object(value) === value && !value.$$typeof;

function nameOf(type: any): string {
  if (!type || typeof type === "string") return String(type);
  if (type.displayName || typeof type === "function") return type.displayName || type.name || "Component";
  if (type.type) return `Memo(${nameOf(type.type)})`;
  if (type.render)
    return type.render.displayName || type.render.name ? `ForwardRef(${nameOf(type.render)})` : "ForwardRef";
  if (type === React.Fragment) return "Fragment";
  if (type === React.Suspense) return "Suspense";
  return String(type.$$typeof).includes("provider") ? "ContextProvider" : "ContextConsumer";
}

const refFor = (element: any, own?: any) => (node: Element | null) => {
  if (node) reactElements.set(node, element);
  if (own) Object.assign(own, { current: node });
};

// Shows the texts and numbers among the props of `element` as attributes.
function Stub({ element, testId, children }: any) {
  const attributes: any = { "data-testid": testId };
  Object.keys(element.props).forEach((name) => {
    const value = element.props[name];
    const isShown = typeof value === "string" || typeof value === "number" || value === true;
    if (isShown && name !== "children" && name !== "style")
      attributes[name === "className" ? "class" : name] = String(value);
  });
  attributes.ref = refFor(element);
  return createElement(STUB_TAG, attributes, children);
}

// A component like `type`, whose output goes through `change`.
function withOutput(type: any, change: (output: any, instance: any) => any): any {
  if (isClass(type)) {
    return class extends type {
      // `render` may be a field, which would hide a method of this class.
      constructor(...given: any[]) {
        super(...given);
        const { render: renderInstance } = this;
        this.render = () => change(renderInstance.call(this), this);
      }
    };
  }
  if (typeof type === "function")
    return Object.assign((props: any, other: any) => change(type(props, other), null), type);
  const inner = type.render ? "render" : "type";
  return Object.assign({}, type, { [inner]: withOutput(type[inner], change) });
}

/**
 * `element`, with stubs in place of the children named in `stubs`. A stub has that name as its test id, and renders
 * only its own children. "Cart" also names Connect(Cart).
 * A child named in `options.opened` renders within its stub, and its children are replaced in the same way.
 * With `refs: false` the component's refs stay empty. `without` names lifecycle methods that are not to run.
 */
export function withStubs(element: React.ReactElement, stubs: string[], options: any = {}): React.ReactElement {
  const { opened = [], refs = true, without = [] } = options;
  const types = new Map<any, any>();

  function replace(child: any, isOpened = false): any {
    if (Array.isArray(child)) return child.map((item) => replace(item));
    if (!isValidElement(child)) return child;
    const { type, props } = child;
    const name = nameOf(type);
    if (isOpened && isComponent(type)) {
      const remember = (output: any, instance: any) => {
        latestRenders.set(types.get(type), { instance, output }).set(name, { instance, output });
        return replace(output);
      };
      if (!types.has(type)) types.set(type, withOutput(type, remember));
      if (isClass(type)) without.forEach((method: string) => (types.get(type).prototype[method] = undefined));
      return createElement(types.get(type), props);
    }
    const listed = stubs.find((other) => name === other || name.replace(/^.*\(|\)+$/g, "") === other);
    const stub = { element: child, testId: listed || name, key: child.key === null ? undefined : child.key };
    if (opened.includes(name) && isComponent(type)) return createElement(Stub, stub, replace(child, true));
    const children = replace([].concat(props.children));
    if (listed)
      return createElement(Stub, stub, ...children.filter((item: any) => Array.isArray(item) || !isData(item)));
    if (name === "ContextConsumer") return cloneElement(child, {}, (value: any) => replace(props.children(value)));
    // A callback would be called again after each render if it were wrapped.
    const own = refs && child.ref;
    const ref = typeof type === "string" && (!own || typeof own === "object") ? { ref: refFor(child, own) } : {};
    return cloneElement(child, ref, ...(typeof props.children === "object" ? children : []));
  }

  return replace(element, true);
}

/** The stubs of a component, in the order of the document. */
export function stubsOf(component: any, container: Element = document.body): HTMLElement[] {
  return Array.from(container.querySelectorAll<HTMLElement>(STUB_TAG)).filter((stub) => {
    const { type } = reactElements.get(stub);
    return type === component || nameOf(type) === component;
  });
}

/** The React element behind a stub, or behind a DOM element that the component has returned without a callback ref. */
export const elementOf = (node: any): any => reactElements.get(node);

export const propsOf = (node: any): any => elementOf(node).props;

/** The `instance` and the `output` of the opened child with this name. */
export const latestRenderOf = (name: string): any => latestRenders.get(name);

/** The text of React elements, in which a child component stands as `<Name />`. */
export function textOf(node: any): string {
  if (Array.isArray(node)) return node.map(textOf).join("");
  if (typeof node === "string" || typeof node === "number") return String(node);
  if (!node || !node.props) return "";
  return typeof node.type === "function" ? `<${nameOf(node.type)} />` : textOf(node.props.children);
}

/** React elements with their keys and all their props, for a snapshot. */
export function treeOf(node: any): any {
  if (Array.isArray(node)) return node.length === 1 ? treeOf(node[0]) : node.map(treeOf);
  if (Object(node) !== node) return node === null || node === undefined || node === false ? "" : node;
  const { type = "Component", key = null, props = {} } = node;
  const flattened = (child: any): any[] => {
    if (Array.isArray(child)) return child.reduce((all, item) => all.concat(flattened(item)), []);
    return child && child.type === React.Fragment ? flattened(child.props.children) : [child];
  };
  const shown: any = key === null ? {} : { key };
  Object.keys(props).forEach((name) => {
    if (name !== "children" && props[name] !== undefined) shown[name] = props[name];
  });
  const children = flattened(props.children).map(treeOf);
  return {
    $$typeof: Symbol.for("react.test.json"),
    type: nameOf(type),
    props: shown,
    children: children.filter(Boolean),
  };
}

/** As `render`, with access to the component. `options.context` is a legacy context. */
export function renderComponent(
  element: React.ReactElement,
  options: { wrapper?: React.ComponentType<any>; [name: string]: any } = {},
) {
  const ref = React.createRef<any>();
  let current: any = isClass(element.type) ? cloneElement(element, { ref }) : element;
  let { context } = options;

  class Provider extends Component {
    getChildContext() {
      return context;
    }

    render() {
      return current;
    }
  }
  const types = Object.keys(context || {}).map((name) => ({ [name]: () => null }));
  Object.assign(Provider, { childContextTypes: Object.assign({}, ...types) });
  const tree = (): React.ReactElement => (context ? createElement(Provider) : current);

  const view = render(tree(), options as {});
  return Object.assign(view, {
    instance: (): any => ref.current,
    props: (): any => current.props,
    /** What the component returned. The element must come from `withStubs`. */
    output: (): any => latestRenderOf(current.type).output,
    setProps(props: any) {
      current = cloneElement(current, props);
      view.rerender(tree());
    },
    setContext(next: any) {
      context = next;
      view.rerender(tree());
    },
  });
}

export type ComponentView = ReturnType<typeof renderComponent>;

/** Keeps track of a component's mounted copies. Only a plain function cannot be changed in place: see `withSpies`. */
export function spyOnComponent(component: any, copies = new Map<any, () => any>()): any {
  let spy = component;
  if (isClass(component)) {
    const { render: renderInstance, componentWillUnmount } = component.prototype;
    Object.assign(component.prototype, {
      render(this: any) {
        copies.set(this, () => ({ props: this.props, instance: this }));
        return renderInstance.call(this);
      },
      componentWillUnmount() {
        copies.delete(this);
        if (componentWillUnmount) componentWillUnmount.call(this);
      },
    });
  } else if (typeof component === "function") {
    const Spy = (props: any, other: any) => {
      const id = React.useRef(null);
      copies.set(id, () => ({ props }));
      React.useLayoutEffect(() => () => void copies.delete(id), []);
      return component(props, other);
    };
    spy = Object.assign(Spy, component, { displayName: nameOf(component) });
  } else {
    const inner = component.render ? "render" : "type";
    Object.assign(component, { [inner]: spyOnComponent(component[inner], copies) });
  }
  mountedCopies.set(spy, copies);
  return spy;
}

/** A module's exports with spies on some components, for the factory of `jest.mock`. */
export function withSpies(exported: any, names: string[]): any {
  const spies = names.map((name) => ({ [name]: spyOnComponent(exported[name]) }));
  return Object.assign({ __esModule: true }, exported, ...spies);
}

/** The `props` and the `instance` of each mounted copy of a component that has a spy, in the order of mounting. */
export function copiesOf(component: any): any[] {
  return Array.from((mountedCopies.get(component) as Map<any, () => any>).values()).map((copy) => copy());
}

export const latestCopyOf = (component: any): any => copiesOf(component).slice(-1)[0];
