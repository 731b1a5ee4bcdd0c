"""Tokenises with Hugging Face's tokenizers, for comparison.

Reads {"tokenizer": ..., "cases": [{"text": ...}]} and writes it again with each case's
tokens, as [id, first byte, end byte]. The JSON files here are its output.
"""

import json
import sys

from tokenizers import Tokenizer

suite = json.load(sys.stdin)
tokenizer = Tokenizer.from_str(json.dumps(suite["tokenizer"]))
tokenizer.encode_special_tokens = True  # "[SEP]" in a review is text
for case in suite["cases"]:
    text = case["text"]
    encoding = tokenizer.encode(text, add_special_tokens=False)
    case["tokens"] = [
        [token, len(text[:start].encode()), len(text[:end].encode())]
        for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
    ]
cases = ",\n".join(json.dumps(case) for case in suite["cases"])
print(f'{{"tokenizer": {json.dumps(suite["tokenizer"])},\n"cases": [\n{cases}\n]}}')
