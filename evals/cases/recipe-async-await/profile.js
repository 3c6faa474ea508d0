function loadProfile(api, id) {
  const posts = api.posts(id).catch(() => []);
  return api
    .user(id)
    .then(
      (user) => posts.then((list) => api.render(user, list)),
      () => "No such user",
    )
    .finally(() => api.close());
}

module.exports = { loadProfile };
