"""Timings and long calibrations. Run each as `python -m benchmarks.NAME`."""
