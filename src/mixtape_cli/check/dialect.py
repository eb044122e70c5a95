"""Telling which version of MXNet code was written for. Both versions' names work here, but their behaviours differ."""

import ast

from mixtape_cli.check import names
from mixtape_cli.check.bindings import Bindings, paths

# Names that only one version has, with all that is within them.
_ONLY_IN = {
    "1.9": """mod module metric rnn mon monitor executor_manager model.FeedForward contrib.amp contrib.autograd
        gluon.ParameterDict gluon.contrib.nn gluon.contrib.rnn gluon.contrib.cnn""",
    "2.0": """Device device current_device amp cuda gluon.metric gluon.probability gluon.data.batchify gluon.nn.SiLU
        gluon.nn.Identity gluon.nn.Concatenate gluon.nn.HybridConcatenate gluon.nn.SyncBatchNorm npx.current_device
        npx.foreach npx.while_loop npx.cond npx.masked_softmax npx.savez npx.index_update npx.index_add""",
}
ONLY_IN = {f"mxnet.{name}": version for version, listed in _ONLY_IN.items() for name in listed.split()}
_METHODS = {"name_scope": "1.9", "save_params": "1.9", "load_params": "1.9"}
_METHODS |= {"to_device": "2.0", "reset_device": "2.0", "share_parameters": "2.0"}


def sign(node: ast.AST, bindings: Bindings) -> tuple[str, str] | None:
    """Return the version that a node in a file which imports ``mxnet`` points to, and by what."""
    if isinstance(node, ast.ClassDef):
        methods = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
        bases = [path for base in node.bases for path in paths(base, bindings)]
        if "hybrid_forward" in methods:
            return "1.9", "hybrid_forward"
        if "forward" in methods and any(path.endswith(".HybridBlock") for path in bases):
            return "2.0", "forward in a HybridBlock"
    elif isinstance(node, ast.Call):
        if (method := getattr(node.func, "attr", None)) in _METHODS:
            return _METHODS[method], method
        is_ours = any(path.startswith("mxnet") for path in paths(node.func, bindings))
        if (is_ours or method == "initialize") and any(keyword.arg == "device" for keyword in node.keywords):
            return "2.0", "device="
    elif isinstance(node, ast.Attribute | ast.Name):
        for path in paths(node, bindings)[:1]:
            parts = path.replace("numpy_extension", "npx").split(".")
            for start in (".".join(parts[:count]) for count in (2, 3, 4)):
                # An attribute of what is a sign already is not another one.
                if start in ONLY_IN and (isinstance(node, ast.Name) or start.count(".") + 1 == len(parts)):
                    return None if names.MADE in parts else (ONLY_IN[start], start)
    return None
