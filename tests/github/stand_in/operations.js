"use strict";

// What GitHub does for each operation that regreen uses, by its id in the description. Each gives [status, body].

const { spawnSync } = require("node:child_process");

const gitData = require("./git_data");
const releases = require("./releases");

const BOT = { login: "github-actions[bot]", type: "Bot" };
const NOT_FOUND = [404, { message: "Not Found" }];
const invalid = (message) => [422, { message: "Validation Failed", errors: [{ code: "custom", message }] }];
const found = (thing) => (thing ? [200, thing] : NOT_FOUND);
const numbered = (things, number) => things.find((one) => one.number === Number(number));

function addComment(state, number, user, body) {
  // Ids no longer fit 32 bits.
  state.comments.push({ id: 5e9 + state.comments.length, number: Number(number), user, body });
  return state.comments.at(-1);
}

function openPull(state, { title, body, head, base, draft }) {
  if (state.forbids_pulls)
    return [403, { message: "GitHub Actions is not permitted to create or approve pull requests." }];
  if (draft && state.forbids_drafts) return invalid("Draft pull requests are not supported in this repository.");
  if (state.pulls.some((pull) => pull.head.ref === head && pull.state === "open"))
    return invalid(`A pull request already exists for acme:${head}.`);
  if (spawnSync("git", ["-C", state.origin, "rev-list", `${base}..${head}`]).stdout.length === 0)
    return invalid(`No commits between ${base} and ${head}`);
  const number = 8 + state.pulls.length;
  state.pulls.push({
    ...{ number, title, body, draft, state: "open", node_id: `PR_${number}` },
    html_url: `${state.url}/acme/club/pull/${number}`,
    head: { ref: head, repo: { full_name: "acme/club" } },
    base: { ref: base },
  });
  return [201, state.pulls.at(-1)];
}

const operations = {
  ...gitData,
  ...releases.operations,
  "repos/get-collaborator-permission-level": (state, { username }) =>
    found(state.permissions[username] && { permission: state.permissions[username] }),
  "issues/get": (state, { issue_number }) => found(numbered([state.issue], issue_number)),
  "issues/list-comments": (state, { issue_number }) => [
    200,
    state.comments.filter((comment) => comment.number === Number(issue_number)),
  ],
  "issues/create-comment": (state, { issue_number }, { body }) =>
    numbered([state.issue, ...state.pulls], issue_number)
      ? [201, addComment(state, issue_number, BOT, body)]
      : NOT_FOUND,
  "issues/update-comment": (state, { comment_id }, { body }) => {
    const comment = state.comments.find(({ id, user }) => id === Number(comment_id) && user.login === BOT.login);
    return found(comment && Object.assign(comment, { body }));
  },
  "pulls/list": (state, _parameters, _body, query) => [
    200,
    state.pulls.filter((pull) => pull.state === query.get("state") && `acme:${pull.head.ref}` === query.get("head")),
  ],
  "pulls/get": (state, { pull_number }) => found(numbered(state.pulls, pull_number)),
  "pulls/create": (state, _parameters, body) => openPull(state, body),
  "pulls/update": (state, { pull_number }, body) => [200, Object.assign(numbered(state.pulls, pull_number), body)],
  graphql: (state, _parameters, { query, variables }) => {
    const pull = state.pulls.find(({ node_id }) => node_id === variables.id);
    if (!pull?.draft || !query.includes("markPullRequestReadyForReview(input: {pullRequestId: $id})"))
      return [200, { errors: [{ type: "NOT_FOUND", message: "There is no such draft." }] }];
    pull.draft = false;
    return [200, { data: {} }];
  },
};

function perform(state, id, parameters, body, query) {
  if ([...(body?.body ?? "")].length > 65536) return invalid("Body is too long (maximum is 65536 characters)");
  const repository = id in releases.operations ? "acme/regreen" : "acme/club";
  if (parameters && `${parameters.owner}/${parameters.repo}` !== repository) return NOT_FOUND;
  return operations[id](state, parameters, body, query);
}

module.exports = { addComment, perform };
