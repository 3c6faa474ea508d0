"use strict";

// The releases of acme/regreen, the action's repository. Each operation gives [status, body, headers].

const { execFileSync } = require("node:child_process");
const { createHash } = require("node:crypto");
const path = require("node:path");

const NOT_FOUND = [404, { message: "Not Found" }];

let lastId = 5e9;

const withId = (things, id) => things.find((thing) => thing.id === Number(id));
const allAssets = (state) => state.releases.flatMap((release) => release.assets);

// With the nested ids, the quotes and the brackets that a reader of the real answer meets.
function shown(state, { assets, ...release }) {
  const uploader = { login: "github-actions[bot]", id: 41898282, name: "SHA256SUMS" };
  return {
    author: uploader,
    body: 'Say "{[\\", é\r\n',
    ...release,
    upload_url: `${state.files_url}/repos/acme/regreen/releases/${release.id}/assets{?name,label}`,
    assets: assets.map(({ id, name }) => ({ label: null, uploader, id, name, tags: [] })),
  };
}

const answer = (state, release, status = 200) => (release ? [status, shown(state, release)] : NOT_FOUND);

function addRelease(state, fields) {
  state.releases.unshift({ id: ++lastId, draft: false, assets: [], ...fields });
  return state.releases[0];
}

function upload(state, { release_id }, bytes, query) {
  const { assets } = withId(state.releases, release_id);
  const name = query.get("name");
  if (assets.some((asset) => asset.name === name)) return [422, { message: "Validation Failed" }];
  assets.push({ id: ++lastId, name, content: bytes.toString("latin1") });
  return [201, { id: lastId, name }];
}

const operations = {
  "repos/get-release-by-tag": (state, { tag }) =>
    answer(state, state.releases.find((release) => release.tag_name === tag && !release.draft)),
  "repos/get-release": (state, { release_id }) => answer(state, withId(state.releases, release_id)),
  "repos/list-releases": (state) => [200, state.releases.map((release) => shown(state, release))],
  "repos/create-release": (state, _parameters, body) => answer(state, addRelease(state, body), 201),
  "repos/update-release": (state, { release_id }, body) =>
    answer(state, Object.assign(withId(state.releases, release_id), body)),
  "repos/upload-release-asset": upload,
  "repos/get-release-asset": (state, { asset_id }) =>
    withId(allAssets(state), asset_id) ? [302, {}, { location: `${state.files_url}/storage/${asset_id}` }] : NOT_FOUND,
  "repos/delete-release-asset": (state, { asset_id }) => {
    for (const release of state.releases) release.assets = release.assets.filter(({ id }) => id !== Number(asset_id));
    return [204];
  },
};

function serveStorage(state, request, url) {
  if (request.headers.authorization) state.violations.push("the token followed a redirect");
  const { name, content } = withId(allAssets(state), path.basename(url.pathname));
  state.downloads.push(name);
  return { text: Buffer.from(content, "latin1") };
}

// The release of the source as it is, with a script that starts the built program as its binary.
function releaseBuiltProgram(state) {
  const output = (file, ...words) => execFileSync(file, words, { encoding: "utf8" }).trim();
  const [version] = /\d+\.\d+\.\d+/.exec(output(state.program, "--version"));
  const name = `regreen-${version}-linux-${output("uname", "-m")}`;
  const binary = `#!/bin/sh\nexec '${state.program}' "$@"\n`;
  const files = {
    [name]: binary,
    SHA256SUMS: `${createHash("sha256").update(binary).digest("hex")}  ${name}\n`,
    SOURCE_SHA256: output(path.join(state.action_path, "scripts/github/source-digest")),
  };
  const assets = Object.entries(files).map(([name, content]) => ({ id: ++lastId, name, content }));
  addRelease(state, { tag_name: `v${version}`, assets });
}

module.exports = { operations, releaseBuiltProgram, serveStorage };
