"""Models of real kinds with real tokenizers, but a few random weights: for tests that need no knowledge."""

from helpers import SEQ2SEQ


def save_tiny_model(like, folder):
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.AutoConfig.from_pretrained(like)
    if like == SEQ2SEQ:
        config.update({"d_model": 32, "d_ff": 64, "d_kv": 16, "num_heads": 2, "num_layers": 2, "num_decoder_layers": 2})
        model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    else:
        config.update({"hidden_size": 32, "intermediate_size": 64, "head_dim": 16, "num_hidden_layers": 2})
        config.update({"num_attention_heads": 2, "num_key_value_heads": 1, "initializer_range": 0.2})
        model = transformers.AutoModelForCausalLM.from_config(config)
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(like).save_pretrained(folder)
    return str(folder)
