"""Nets to ONNX models and back, through the exporter and the importer that MXNet models use. It needs ``onnx``."""
