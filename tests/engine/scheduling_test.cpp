#include "engine/circuit_breaker.h"
#include "engine/few_shot_examples.h"
#include "engine/task_queue.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

const Task* next_task(TaskQueue& queue) { return queue.take().value_or(Assignment()).task; }

TEST(TaskQueue, ATaskThatComesBackGoesFirst) {
  const Task first, second;
  TaskQueue queue;
  queue.add({{&first}, {&second}});
  EXPECT_EQ(next_task(queue), &first);
  queue.finish(std::vector<Assignment>{{&first}});
  EXPECT_EQ(next_task(queue), &first);
}

TEST(TaskQueue, GivesNoMoreOnceATaskHasFailedTheRun) {
  const Task first, second;
  TaskQueue queue;
  queue.add({{&first}, {&second}});
  next_task(queue);
  queue.finish(fail(ErrorKind::usage, "bad input"));
  EXPECT_EQ(next_task(queue), nullptr);
  EXPECT_EQ(error_of(queue.outcome()).message, "bad input");
}

TEST(CircuitBreaker, TripsOnlyOnFailuresInARow) {
  using enum CircuitBreaker::Outcome;
  CircuitBreaker breaker({.max_failures = 2});
  for (const auto outcome : {no_progress, progress, error}) breaker.record(outcome);
  EXPECT_FALSE(breaker.reason_to_stop());
  breaker.record(no_progress);
  EXPECT_TRUE(breaker.reason_to_stop());
}

TEST(FewShotExamples, AreThoseOfSimilarFiles) {
  FewShotExamples examples;
  examples.add({{"a", {"cart total price", ""}}}, "the cart's diff");
  examples.add({{"b", {"user login form", ""}}}, "the form's diff");
  EXPECT_THAT(examples.section_for("cart total discount", 1000), AllOf(HasSubstr("cart's"), Not(HasSubstr("form's"))));
}

}  // namespace
}  // namespace regreen
