"""How Caffe2 was compiled. Nothing is compiled ahead here, so there are no options."""

CAFFE2_NO_OPERATOR_SCHEMA = False
build_options: dict[str, str] = {}
