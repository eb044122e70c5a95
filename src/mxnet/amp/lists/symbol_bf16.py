"""The default precision of each operator under bfloat16."""

from mxnet.amp import amp

BF16_FUNCS = amp.list_lp16_ops("bfloat16")
BF16_FP32_FUNCS = amp.list_lp16_fp32_ops("bfloat16")
FP32_FUNCS = amp.list_fp32_ops("bfloat16")
CONDITIONAL_FP32_FUNCS = amp.list_conditional_fp32_ops("bfloat16")
WIDEST_TYPE_CASTS = amp.list_widest_type_cast("bfloat16")
LOSS_OUTPUT_FUNCTIONS = amp.list_loss_output_functions("bfloat16")
