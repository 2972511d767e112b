"""The signals. Each is one module whose `measure` gives a `Measurement` or says why it is `Missing`."""
