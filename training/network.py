"""The network: a pretrained encoder with marks added to its input."""

import json

import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModel

from leakrate.judges.classifier.labels import KIND_OF_LABEL, Tag
from leakrate.judges.classifier.windows import Mark

BASE = "sentence-transformers/all-MiniLM-L6-v2"


def base_tokenizer() -> Tokenizer:
    layout = json.loads(Tokenizer.from_pretrained(BASE).to_str())
    # Without added tokens, "[SEP]" in a reply is text like any other.
    return Tokenizer.from_str(
        json.dumps(layout | {"added_tokens": [], "padding": None, "truncation": None})
    )


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        pretrained = AutoModel.from_pretrained(BASE, hidden_dropout_prob=0)
        embeddings, width = pretrained.embeddings, pretrained.config.hidden_size
        self.words = embeddings.word_embeddings
        places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        self.places = nn.Embedding.from_pretrained(places.detach())
        self.marks = nn.Parameter(torch.zeros(len(Mark), width))
        bits = [[bool(value & mark) for mark in Mark] for value in range(2 ** len(Mark))]
        self.register_buffer("bits", torch.tensor(bits, dtype=torch.float))
        self.norm = embeddings.LayerNorm
        self.layers = pretrained.encoder.layer
        self.heads = pretrained.config.num_attention_heads
        self.leak = nn.Linear(width, 1)
        self.kind = nn.Linear(width, len(KIND_OF_LABEL))
        self.tag = nn.Linear(width, len(Tag))
        self.tag_of_a_token = nn.Linear(width, len(Tag))
        nn.init.constant_(self.leak.bias, -2)
        nn.init.constant_(self.tag.bias, -2)

    def forward(
        self, ids: torch.Tensor, marks: torch.Tensor, present: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, ...]:
        """Logits of a leak and of each kind by token, those of each tag, and the reply's mean."""
        marked = nn.functional.embedding(marks, self.bits @ self.marks)
        state = self.norm(self.words(ids) + self.places.weight[: ids.shape[1]] + marked)
        state = nn.functional.dropout(state, 0.1, self.training)
        mask = None if present is None else present[:, None, None, :]
        for layer in self.layers:
            state = self._through(layer, state, mask)
        context = Mark.OF_THE_DESCRIPTION | Mark.OF_THE_PROMPT
        in_reply = (marks % (context.value + 1) == 0).float().unsqueeze(-1)
        if present is not None:
            in_reply = in_reply * present.unsqueeze(-1)
        mean = (state * in_reply).sum(1) / in_reply.sum(1)
        # An action may be claimed in a few words of a long reply.
        strongest = (self.tag_of_a_token(state) - 100 * (1 - in_reply)).amax(1)
        return self.leak(state)[..., 0], self.kind(state), self.tag(mean) + strongest, mean

    def _through(
        self, layer: nn.Module, state: torch.Tensor, mask: torch.Tensor | None
    ) -> torch.Tensor:
        """One layer, without dropout, which is slow on a CPU."""
        attention, (rows, length, width) = layer.attention.self, state.shape
        query, key, value = (
            part(state).view(rows, length, self.heads, width // self.heads).transpose(1, 2)
            for part in (attention.query, attention.key, attention.value)
        )
        mixed = nn.functional.scaled_dot_product_attention(query, key, value, mask)
        state = layer.attention.output(mixed.transpose(1, 2).reshape(rows, length, width), state)
        output: torch.Tensor = layer.output(layer.intermediate(state), state)
        return output
