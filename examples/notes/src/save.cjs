const net = require("net-kit");

exports.save = (note) => net.retry(() => net.put(`/notes/${note.id}`, note), 5);

// This `retry` is a parameter, and not the library's.
exports.saveWith = (retry, note) => retry(() => net.put("/notes", note), 1);
