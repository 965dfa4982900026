from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, and those for type checking, count too."""
    graph = grimp.build_graph("gamebatch", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "gamebatch.replay.deserializer" in imports["gamebatch.replay.runner"]
    # This raises CycleError, which names the modules.
    TopologicalSorter(imports).prepare()
