"""Times LLMLingua-2 on the sentences read from standard input. Needs torch and transformers."""

import json
import sys
import time

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

MODEL = "microsoft/llmlingua-2-bert-base-multilingual-cased-meetingbank"

torch.set_num_threads(1)
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForTokenClassification.from_pretrained(MODEL).eval()


@torch.inference_mode()
def seconds_for(sentence: str) -> float:
    started = time.perf_counter()
    tokens = tokenizer(sentence, return_tensors="pt", truncation=True)
    keep = model(**tokens).logits[0].softmax(-1)[:, 1]
    tokenizer.decode(tokens["input_ids"][0][keep.topk(int(0.7 * len(keep))).indices.sort().values])
    return time.perf_counter() - started


sentences = json.load(sys.stdin)
seconds_for(sentences[0])
print(json.dumps([seconds_for(sentence) for sentence in sentences]))
