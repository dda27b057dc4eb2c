package dev.millrace.benchmarks;

/** A program, and where its result is found. Contenders with the same {@code result} must agree on it. */
record Contender(String name, Program program, Result result) {}
