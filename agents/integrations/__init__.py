"""Other libraries: Stable-Baselines3, ONNX, Minari and Ray."""

MOST_NETWORK_BYTES = 64 << 20  # of an ONNX file, and of any network in a submission
