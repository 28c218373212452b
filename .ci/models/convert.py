"""Download a model from Hugging Face, and write it as a 32-bit GGUF file for llama-server.

It knows the two families that the manual measures, MiniLM and SmolLM2. llama.cpp's
own converter knows many more, but needs PyTorch.

Usage: convert.py PUBLISHER/MODEL OUTPUT.gguf
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors import deserialize

Weights: TypeAlias = NDArray[np.float32]
Object: TypeAlias = dict[str, Any]


def read_json(path: Path) -> Object:
    return dict(json.loads(path.read_text(encoding="utf-8")))


def read_weights(folder: Path) -> Iterator[tuple[str, Weights]]:
    for name, tensor in sorted(deserialize((folder / "model.safetensors").read_bytes())):
        if tensor["dtype"] == "BF16":  # the upper half of a float32, which NumPy has no type for
            values = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        elif tensor["dtype"] == "F32":
            values = np.frombuffer(tensor["data"], np.float32)
        elif name == "embeddings.position_ids":
            continue
        else:
            sys.exit(f"{name} has the unknown type {tensor['dtype']}")
        yield name, values.reshape(tensor["shape"])


def add_vocabulary(out: gguf.GGUFWriter, folder: Path, wordpiece: bool) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    ids = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    if wordpiece:  # BERT marks the pieces that continue a word, and llama.cpp those that start one
        tokens = [t if t in special else t[2:] if t.startswith("##") else "\u2581" + t for t in tokens]
    out.add_token_list(tokens)
    gguf.SpecialVocab(folder, load_merges=not wordpiece).add_to_gguf(out)


def describe_minilm(out: gguf.GGUFWriter, folder: Path, config: Object) -> None:
    out.add_layer_norm_eps(config["layer_norm_eps"])
    out.add_causal_attention(False)
    out.add_pooling_type(gguf.PoolingType.MEAN)
    out.add_token_type_count(config["type_vocab_size"])
    out.add_tokenizer_model("bert")
    add_vocabulary(out, folder, wordpiece=True)


def describe_smollm(out: gguf.GGUFWriter, folder: Path, config: Object) -> None:
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    add_vocabulary(out, folder, wordpiece=False)


def interleave(weights: Weights, heads: int) -> Weights:
    """Reorder each head's rows, as llama.cpp rotates neighbours where Transformers rotates halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def convert(folder: Path, output: Path) -> None:
    config = read_json(folder / "config.json")
    family, describe = {
        "bert": (gguf.MODEL_ARCH.BERT, describe_minilm),
        "llama": (gguf.MODEL_ARCH.LLAMA, describe_smollm),
    }[config["model_type"]]
    partial = output.with_suffix(".partial")
    out = gguf.GGUFWriter(partial, config["model_type"])
    out.add_file_type(gguf.LlamaFileType.ALL_F32)
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    describe(out, folder, config)

    names = gguf.get_tensor_name_map(family, config["num_hidden_layers"])
    for source, weights in read_weights(folder):
        if source.startswith("pooler."):  # a sentence's embedding is the mean, which does not use it
            continue
        if source.endswith("q_proj.weight"):
            weights = interleave(weights, config["num_attention_heads"])
        elif source.endswith("k_proj.weight"):
            weights = interleave(weights, config["num_key_value_heads"])
        name = names.get_name(source, try_suffixes=(".weight", ".bias"))
        if name is None:
            sys.exit(f"{source} has no place in a GGUF file")
        out.add_tensor(name, weights)

    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    partial.replace(output)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    files = ["config.json", "model.safetensors", "tokenizer*.json", "merges.txt"]
    convert(Path(snapshot_download(sys.argv[1], allow_patterns=files)), Path(sys.argv[2]))
