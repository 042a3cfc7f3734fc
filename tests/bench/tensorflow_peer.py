"""One Cora training epoch in TensorFlow.js, on its WebAssembly back end, in the same browser.

It has no sparse product with a gradient, so the features and the adjacency are dense.
"""

import shutil
import subprocess

import numpy as np

from graph_lab.data.cora import cora
from graph_lab.graphs.passing import message_weights
from support import ROOT

HOME, VERSION = ROOT / ".cache" / "tensorflow", "4.22.0"
PAGE = '<script src="tf.min.js"></script><script src="tf-backend-wasm.min.js"></script>'
EPOCH = """async ([labels, train, dropsInputs]) => {
  if (!(await tf.setBackend("wasm"))) throw new Error("no WebAssembly back end");
  const load = async (name, shape) =>
    tf.tensor(new Float32Array(await (await fetch(name)).arrayBuffer()), shape);
  const [x, a] = [await load("x.bin", [2708, 1433]), await load("a.bin", [2708, 2708])];
  const lastHop = a.gather(train);
  const weights = (...shape) => tf.variable(tf.initializers.glorotUniform({}).apply(shape));
  const [first, second] = [weights(1433, 16), weights(16, 7)];
  const [targets, optimiser, times] = [tf.oneHot(labels, 7), tf.train.adam(0.01), []];
  const loss = () => {
    const hidden = a.matMul((dropsInputs ? tf.dropout(x, 0.5) : x).matMul(first)).relu();
    const scores = lastHop.matMul(tf.dropout(hidden, 0.5).matMul(second));
    return tf.losses.softmaxCrossEntropy(targets, scores).add(first.square().sum().mul(2.5e-4));
  };
  for (let epoch = 0; epoch < 21; epoch++) {
    const start = performance.now();
    optimiser.minimize(loss, true).dataSync();
    times.push(performance.now() - start);
  }
  return times.sort((p, q) => p - q)[10] / 1000;
}"""


def epoch_seconds(lab):
    """With input dropout, and without."""
    packages = [f"@tensorflow/{name}@{VERSION}" for name in ("tfjs", "tfjs-backend-wasm")]
    install = ["install", "--silent", "--ignore-scripts", "--prefix", HOME, *packages]
    subprocess.run([shutil.which("npm"), *install], check=True)
    (folder := lab.folder / "tensorflow").mkdir()
    for pattern in ("tfjs/dist/tf.min.js", "*-wasm/dist/*.wasm", "*-wasm/dist/*-wasm.min.js"):
        for file in HOME.glob(f"node_modules/@tensorflow/{pattern}"):
            shutil.copy(file, folder)
    (folder / "index.html").write_text(PAGE)
    task = cora()
    adjacency = message_weights(task.graph.links(self_loops=True), "symmetric")
    for name, matrix in (("x", task.features), ("a", adjacency)):
        matrix.to_dense().astype(np.float32).tofile(folder / f"{name}.bin")
    with lab.page() as page:
        page.goto(f"{lab.url}tensorflow/")
        given = [task.labels[task.train].tolist(), task.train.tolist()]
        return [page.evaluate(EPOCH, [*given, drops]) for drops in (True, False)]
