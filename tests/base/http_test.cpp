#include "base/http.h"

#include "base/interrupt.h"
#include "support/loopback.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

using Then = Answer::Then;

Loopback answering(const Answer& answer) {
  return Loopback([answer](const Received&) { return answer; });
}

HttpResponse fetch(const HttpRequest& request) { return must<HttpResponse>(send_http(request)); }

HttpError failure_of(const HttpRequest& request) {
  const auto response = send_http(request);
  if (response) throw std::runtime_error("no error");
  return response.error();
}

TEST(Http, SendsTheMethodHeadersAndBodyAndGivesAllOfTheResponse) {
  const Loopback server = answering({.body = "made", .status = 201, .headers = {{"X-Request-Id", "7"}}});
  const std::string body("a\0b", 3);
  const HttpResponse response = fetch({"PATCH", server.url() + "/x?y=1", {{"Authorization", "Bearer t"}}, body});
  EXPECT_EQ(response.status, 201);
  EXPECT_EQ(response.body, "made");
  EXPECT_EQ(response.header("x-request-id"), "7");
  const Received sent = server.requests().at(0);
  EXPECT_EQ(sent.method + " " + sent.target, "PATCH /x?y=1");
  EXPECT_EQ(sent.headers.at("authorization"), "Bearer t");
  EXPECT_EQ(sent.body, body);
}

TEST(Http, AListenerCanEndAStream) {
  const Loopback server = answering({.body = "enough", .then = Then::fall_silent});
  std::string heard;
  const auto listen = [&](std::string_view bytes) { return (heard += bytes) != "enough"; };
  EXPECT_EQ(fetch({.url = server.url(), .on_body = listen}).body, "");
  EXPECT_EQ(heard, "enough");
}

TEST(Http, AnErrorsBodyIsNotStreamedAndOnlyItsStartIsKept) {
  const Loopback server = answering({"no", 500, {}, Then::repeat_filler, std::string(4096, '!')});
  const HttpResponse response = fetch({.url = server.url(), .on_body = [](auto) { return false; }});
  EXPECT_TRUE(response.body.starts_with("no!!"));
  EXPECT_LT(response.body.size(), 1 << 20);
}

TEST(Http, AnEndlessBodyIsALastingFault) {
  const Loopback server = answering({.then = Then::repeat_filler, .filler = std::string(4096, 'x')});
  const HttpError error = failure_of({.url = server.url(), .size_limit = 1 << 20});
  EXPECT_THAT(error.message, HasSubstr("over the limit of 1 MB"));
  EXPECT_FALSE(error.is_transient);
}

TEST(Http, SilenceAndABrokenConnectionMayPass) {
  const Loopback silent = answering({.body = "a", .then = Then::fall_silent});
  const HttpError stalled = failure_of({.url = silent.url(), .stall_limit = Seconds(0.1)});
  EXPECT_THAT(stalled.message, HasSubstr("silent for 0.1 s"));
  EXPECT_TRUE(stalled.is_transient);
  EXPECT_TRUE(failure_of({.url = silent.url(), .time_limit = Seconds(0.1)}).is_transient);
  EXPECT_TRUE(failure_of({.url = answering({.body = "a", .then = Then::drop_connection}).url()}).is_transient);
}

TEST(Http, ARedirectIsNotFollowed) {
  const Loopback elsewhere = answering({});
  const Loopback server = answering({.status = 307, .headers = {{"Location", elsewhere.url()}}});
  EXPECT_EQ(fetch({.url = server.url(), .headers = {{"x-api-key", "key"}}}).status, 307);
  EXPECT_THAT(elsewhere.requests(), IsEmpty());
}

TEST(Http, AHeaderWithALineBreakIsNotSent) {
  const Loopback server = answering({});
  EXPECT_EQ(failure_of({.url = server.url(), .headers = {{"A", "1\r\nB: 2"}}}).kind, ErrorKind::usage);
  EXPECT_THAT(server.requests(), IsEmpty());
}

TEST(Http, AHostIsNamedWithoutItsCredentials) {
  EXPECT_EQ(must(host_of("https://me:secret@localhost:8443/v1?key=secret")), "localhost:8443");
  for (const char* bad : {"", "localhost:8080", "ftp://localhost/", "http://", "http://localhost:99999"}) {
    EXPECT_EQ(error_of(host_of(bad)).kind, ErrorKind::usage) << bad;
  }
}

TEST(Http, LocalAddressesAreToldFromPublicOnes) {
  for (const char* host :
       {"localhost:1", "127.0.0.1", "[::1]:1", "10.1.2.3", "172.31.0.1", "192.168.0.9", "gpu", "a.local"})
    EXPECT_TRUE(is_local_address(fmt::format("http://{}/v1", host))) << host;
  for (const char* host : {"example.invalid", "127.0.0.1.example.invalid", "localhost@example.invalid", "192.0.2.1",
                           "3221225985", "[2001:db8::1]"})
    EXPECT_FALSE(is_local_address(fmt::format("http://{}/v1", host))) << host;
}

TEST(Http, TrustsTheCertificatesThatTheEnvironmentNames) {
  const Sandbox sandbox;
  sandbox.shell(
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj "
      "/CN=test "
      "-addext subjectAltName=IP:127.0.0.1");
  const std::string certificate = sandbox.root() / "cert.pem";
  std::signal(SIGPIPE, SIG_IGN);
  httplib::SSLServer server(certificate.c_str(), (sandbox.root() / "key.pem").c_str());
  const HttpRequest request{.url = fmt::format("https://127.0.0.1:{}/", server.bind_to_any_port("127.0.0.1"))};
  const std::jthread listener([&] { server.listen_after_bind(); });
  while (!server.is_running()) std::this_thread::yield();
  const Strings variables = {"SSL_CERT_FILE", "CURL_CA_BUNDLE"};
  for (const auto& variable : variables) unsetenv(variable.c_str());
  const auto refused = send_http(request);
  EXPECT_TRUE(!refused && !refused.error().is_transient && !refused.error().was_sent);
  for (const auto& variable : variables) {
    setenv(variable.c_str(), certificate.c_str(), 1);
    EXPECT_TRUE(send_http(request)) << variable;
    unsetenv(variable.c_str());
  }
  server.stop();
}

TEST(Http, RetryAfterComesInThreeForms) {
  const auto wait = [](HttpHeaders headers) { return HttpResponse{.headers = std::move(headers)}.retry_after(); };
  EXPECT_EQ(wait({{"retry-after", "2"}}), Seconds(2));
  EXPECT_EQ(wait({{"retry-after", "2"}, {"retry-after-ms", "1500"}}), Seconds(1.5));
  EXPECT_EQ(wait({{"retry-after", "Wed, 21 Oct 2015 07:28:00 GMT"}}), Seconds(0));
  EXPECT_GT(wait({{"retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"}}), Seconds(3600));
  EXPECT_EQ(wait({{"retry-after", "soon"}}), std::nullopt);
  EXPECT_EQ(wait({}), std::nullopt);
}

// In a process of its own, since an interrupt cannot be taken back.
TEST(HttpDeathTest, AnInterruptEndsTheWait) {
  const auto interrupted_request = [] {
    catch_interrupts();
    const Loopback server([](const Received&) {
      std::raise(SIGINT);
      return Answer{.then = Then::fall_silent};
    });
    return failure_of({.url = server.url()}).kind == ErrorKind::interrupted;
  };
  EXPECT_EXIT(std::_Exit(interrupted_request() ? 0 : 1), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace regreen
