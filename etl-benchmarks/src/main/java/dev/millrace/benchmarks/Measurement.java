package dev.millrace.benchmarks;

/** One run of a program: its time from start to exit, and the peak of its resident memory. */
record Measurement(double seconds, long peakKilobytes, String printed) {}
