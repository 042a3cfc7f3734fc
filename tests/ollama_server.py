"""Starts a real Ollama on loopback, with a SmolLM2 model imported from Hugging Face.

Run it to serve the model that the shipped replies come from:  python tests/ollama_server.py 1.7B
"""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

HOME = Path(__file__).resolve().parent.parent / ".cache" / "ollama"
FILES = "config.json generation_config.json model.safetensors "
FILES += "tokenizer.json tokenizer_config.json special_tokens_map.json"
MODELFILE = '''FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER stop <|im_start|>
PARAMETER num_thread 1
'''


def program():
    return shutil.which("ollama") or shutil.which("ollama", path=HOME / "bin")


def _import_model(size, name, environment):
    folder = HOME / f"source-{size}"
    folder.mkdir(parents=True, exist_ok=True)
    for file in FILES.split():
        url = f"https://huggingface.co/HuggingFaceTB/SmolLM2-{size}-Instruct/resolve/main/{file}"
        with (
            urllib.request.urlopen(url, timeout=60) as source,
            (folder / file).open("wb") as target,
        ):
            shutil.copyfileobj(source, target)
    (folder / "Modelfile").write_text(MODELFILE)
    command = [program(), "create", name, "-q", "q8_0"]
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    shutil.rmtree(folder)


@contextmanager
def ollama(size):
    """Yields the server's address and the model's name."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    settings = {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(HOME / "models"), "OLLAMA_NO_CLOUD": "1"}
    environment, name = (
        {**os.environ, **settings, "HOME": str(HOME)},
        f"smollm2-instruct:{size.lower()}",
    )
    HOME.mkdir(parents=True, exist_ok=True)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": environment}
    with subprocess.Popen([program(), "serve"], **quiet) as server:
        try:
            for _ in range(100):
                if not subprocess.call([program(), "list"], **quiet):
                    break
                time.sleep(0.2)
            if subprocess.call([program(), "show", name], **quiet):
                _import_model(size, name, environment)
            yield f"http://{host}", name
        finally:
            server.terminate()


if __name__ == "__main__":
    with ollama(sys.argv[1]) as (address, model), suppress(KeyboardInterrupt):
        print(f"--endpoint {address} --model {model}", flush=True)
        time.sleep(10**7)
