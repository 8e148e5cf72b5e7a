"""The letter network and the counted tables beside it. The only importer of ONNX Runtime."""
