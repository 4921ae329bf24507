import importlib
import pkgutil

import grimp

import plywise

LARGEST_CYCLE = 3


def test_no_name_hides_a_module():
    for module in pkgutil.walk_packages(plywise.__path__, "plywise."):
        package, _, name = module.name.rpartition(".")
        parent = importlib.import_module(package)
        assert name not in getattr(parent, "__all__", ()), module.name
        assert getattr(getattr(parent, name, None), "__name__", module.name) == module.name


def test_no_cycle_of_imports_is_large():
    graph = grimp.build_graph("plywise", exclude_type_checking_imports=True, cache_dir=None)
    for module in graph.modules:
        cycle = graph.find_upstream_modules(module) & graph.find_downstream_modules(module)
        assert len(cycle | {module}) <= LARGEST_CYCLE, sorted(cycle)
