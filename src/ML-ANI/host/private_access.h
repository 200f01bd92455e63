// LAMMPS's classes hide a few facts without which a run would be silently wrong.
#pragma once

// Defines NAME(object), which gives that object's MEMBER. The language lets an explicit instantiation name a
// private member, so a release that has renamed one fails to compile. Use it in an unnamed namespace.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ANI_REACH_MEMBER(NAME, CLASS, MEMBER)                   \
  [[maybe_unused]] auto& NAME(CLASS& object);                   \
  template <auto member>                                        \
  struct Reach_##NAME {                                         \
    friend auto& NAME(CLASS& object) { return object.*member; } \
  };                                                            \
  template struct Reach_##NAME<&CLASS::MEMBER>
// NOLINTEND(bugprone-macro-parentheses)
