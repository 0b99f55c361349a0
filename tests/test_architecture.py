"""Imports run one way: a module uses only its own part and the parts listed before it."""

import ast
from pathlib import Path

import pytest

import sdtcore

ROOT = Path(__file__).parents[1]
ORDER = {
    "sdtcore": """errors arrays limits validation compiled spreadsheet counts study readers priors
        settings measures summary diagnostics wording identification samplers models observer
        result cautions table_result table_fit hierarchy analysis document fitting charts teaching
        checks export cli""",
    "dashboard": """text components markup examples paste upload jobs view_state state plot_data
        plot controls task checked data_card headline sharing views page warm_up outbox app_hooks
        main""",
}


def imports(path):
    """Each imported name in full, wherever in the file it is imported."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def modules(package):
    return [
        path for path in (ROOT / package).rglob("*.py") if path != ROOT / package / "__init__.py"
    ]


@pytest.mark.parametrize("package", ORDER)
def test_imports_run_one_way(package):
    order, backward = ORDER[package].split(), []
    for path in modules(package):
        own = order.index(path.relative_to(ROOT / package).parts[0].removesuffix(".py"))
        used = (name.split(".")[1] for name in imports(path) if name.startswith(f"{package}."))
        backward += [(path.name, part) for part in used if order.index(part) > own]
    assert backward == []


def test_the_library_knows_no_page_and_one_module_knows_arviz():
    for path in modules("sdtcore"):
        outside = {name.split(".")[0] for name in imports(path)}
        assert ("arviz_stats" in outside) == (path.name == "diagnostics.py"), path
        if path.name != "serve.py":
            assert not outside & {"panel", "holoviews", "bokeh", "param", "dashboard"}, path


def test_the_dashboard_uses_only_public_names():
    for path in modules("dashboard"):
        inside = [name.split(".")[1:] for name in imports(path) if name.startswith("sdtcore.")]
        assert all(parts[0] in sdtcore.__all__ and len(parts) <= 2 for parts in inside), path
