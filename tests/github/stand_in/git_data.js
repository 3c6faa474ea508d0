"use strict";

// The API's operations on trees, commits and refs, done to the bare repository. Each gives [status, body].

const { spawnSync } = require("node:child_process");

const invalid = (message) => [422, { message }];

function git(state, words, input) {
  const env = { ...process.env, GIT_INDEX_FILE: `${state.origin}/api-index` };
  const { status, stdout } = spawnSync("git", ["-C", state.origin, ...words], { input, env, encoding: "utf8" });
  return status === 0 ? stdout.trim() : null;
}

const tipOf = (state, ref) => git(state, ["rev-parse", "--verify", "-q", ref]);

function createTree(state, _parameters, { base_tree, tree }) {
  if (git(state, ["read-tree", base_tree]) === null) return invalid("base_tree is not a valid tree oid");
  const lines = tree.map(({ path, mode, sha }) => `${sha ? `${mode} ${sha}` : `0 ${"0".repeat(40)}`}\t${path}\0`);
  git(state, ["update-index", "-z", "--index-info"], lines.join(""));
  const sha = git(state, ["write-tree"]);
  return sha ? [201, { sha }] : invalid("tree.sha is not a valid blob");
}

function createCommit(state, _parameters, { message, tree, parents, author, committer, signature }) {
  if (git(state, ["cat-file", "-t", tree]) !== "tree") return invalid("Tree SHA does not exist");
  if (parents.some((parent) => git(state, ["cat-file", "-t", parent]) !== "commit"))
    return invalid("Parent SHA does not exist or is not a commit object");
  const now = `${Math.floor(Date.now() / 1000)} +0000`;
  const headers = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author github-actions[bot] <bot@example.invalid> ${now}`,
    `committer GitHub <noreply@example.invalid> ${now}`,
    ...(author || committer || signature ? [] : ["gpgsig signed by the stand-in"]),
  ];
  const text = `${headers.join("\n")}\n\n${message}`;
  return [201, { sha: git(state, ["hash-object", "-w", "-t", "commit", "--stdin"], text) }];
}

function updateRef(state, { ref }, { sha, force }) {
  if (force) state.violations.push(`${ref} was moved by force`);
  if (!tipOf(state, `refs/${ref}`)) return invalid("Reference does not exist");
  if (git(state, ["merge-base", "--is-ancestor", `refs/${ref}`, sha]) === null)
    return invalid("Update is not a fast forward");
  git(state, ["update-ref", `refs/${ref}`, sha]);
  return [200, { object: { sha } }];
}

module.exports = {
  "git/create-tree": createTree,
  "git/create-commit": createCommit,
  "git/get-ref": (state, { ref }) => {
    const sha = tipOf(state, `refs/${ref}`);
    return sha ? [200, { object: { sha } }] : [404, { message: "Not Found" }];
  },
  "git/create-ref": (state, _parameters, { ref, sha }) =>
    git(state, ["update-ref", ref, sha, ""]) === null
      ? invalid("Reference already exists")
      : [201, { object: { sha } }],
  "git/update-ref": updateRef,
};
