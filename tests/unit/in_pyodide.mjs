// Runs the core's tests on the Python and NumPy that the site ships.
// Usage: node in_pyodide.mjs ROOT SITE_PACKAGES
import { startPython } from "../../site/build/python.mjs";

const [root, packages] = process.argv.slice(2);
const pyodide = await startPython({ "/repo": root, "/packages": packages });
process.exitCode = pyodide.runPython(`
import sys
sys.path += ["/repo/py", "/repo/.cache/wheels/unpacked", "/packages"]
import pytest
int(pytest.main([
    "/repo/tests/unit/core", "-q", "-s", "--disable-plugin-autoload",
    "-p", "no:cacheprovider", "-p", "no:faulthandler",
]))
`);
