"use strict";

// Holds requests against GitHub's published OpenAPI description.

const Ajv = require("ajv");

// The package's entry point would load every edition, which is 400 MB.
function load(edition) {
  const description = require(`@octokit/openapi/generated/${edition}.json`);
  const ajv = new Ajv({ nullable: true, unknownFormats: "ignore", validateSchema: false, logger: false });
  const resolved = (node) => node?.$ref?.split("/").slice(1).reduce((at, key) => at[key], description) ?? node;
  const faultsOf = (what, schema, value) =>
    ajv.validate(resolved(schema), value) ? [] : [`${what}: ${ajv.errorsText()}`];

  // A ref's name has slashes in it.
  const patternOf = (template) =>
    template.replace(/(\/git\/refs?\/)\{ref\}$/, "$1(.+)").replace(/\{([\w-]+)\}/g, "([^/]+)");
  // Of /issues/comments/{id} and /issues/{number}/comments, the one whose fixed parts come first.
  const routes = Object.keys(description.paths)
    .filter((template) => template.startsWith("/repos/"))
    .sort()
    .map((template) => [template, new RegExp(`^${patternOf(template)}$`)]);

  function checkParameters(operation, given) {
    const faults = [];
    const parameters = (operation.parameters ?? []).map(resolved);
    for (const [place, name, text] of given) {
      const parameter = parameters.find((one) => one.in === place && one.name === name);
      if (!parameter) faults.push(`there is no ${place} parameter ${name}`);
      else faults.push(...faultsOf(name, parameter.schema, parameter.schema.type === "integer" ? Number(text) : text));
    }
    for (const { name, required } of parameters) {
      if (required && !given.some(([, other]) => other === name)) faults.push(`${name} is missing`);
    }
    return faults;
  }

  function checkBody(operation, body) {
    const content = operation.requestBody?.content ?? {};
    if (Buffer.isBuffer(body)) return content["application/octet-stream"] ? [] : ["it takes no file"];
    const schema = resolved(content["application/json"]?.schema);
    if (body === undefined) return operation.requestBody?.required ? ["the body is missing"] : [];
    if (!schema) return ["it takes no body"];
    // GitHub drops an unknown field in silence, as it does `draft` in an edit.
    return faultsOf("body", { ...schema, additionalProperties: false }, body);
  }

  // Gives the operation's id, its path parameters, and what is wrong with the request.
  return (method, path, query, body) => {
    const [template, pattern] = routes.find(([, one]) => one.test(path)) ?? [];
    const operation = description.paths[template]?.[method.toLowerCase()];
    if (!operation) return { faults: ["there is no such operation"] };
    const values = pattern.exec(path).slice(1).map(decodeURIComponent);
    const inPath = [...template.matchAll(/\{([\w-]+)\}/g)].map(([, name], index) => [name, values[index]]);
    const given = [...inPath.map((pair) => ["path", ...pair]), ...[...query].map((pair) => ["query", ...pair])];
    return {
      id: operation.operationId,
      parameters: Object.fromEntries(inPath),
      faults: [...checkParameters(operation, given), ...checkBody(operation, body)],
    };
  };
}

module.exports = { load };
