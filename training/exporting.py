"""Saving the network as the judge runs it: ONNX, with weights of 8 bits."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from tokenizers import Tokenizer

from training.network import Network


def export(network: Network, tokenizer: Tokenizer, folder: Path) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime.quantization import quantize_dynamic

    sample = torch.zeros((1, 8), dtype=torch.long)
    with TemporaryDirectory() as scratch:
        torch.onnx.export(
            network.eval(),
            (sample, sample.clone()),
            whole := f"{scratch}/network.onnx",
            input_names=["ids", "marks"],
            output_names=["leak", "kind", "tag", "mean"],
            dynamic_axes={name: {1: "tokens"} for name in ("ids", "marks", "leak", "kind")},
            opset_version=17,
            dynamo=False,
        )
        # Seven bits of range, or processors without VNNI overflow and give other scores.
        quantize_dynamic(
            whole,
            folder / "network.onnx",
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
        )
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
