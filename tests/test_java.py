"""Small projects in each layout, built with the real compiler and Debian's Jackson and Lombok."""

import os
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gamebatch.documents.errors import LocatedError, ScenarioError
from gamebatch.system.sandbox import Sandbox, mechanism
from gamebatch.tools.conformance.engine import Engine
from gamebatch.tools.conformance.java import build, java_engine
from gamebatch.tools.conformance.java.libraries import read_classpath
from gamebatch.tools.conformance.java.maven import libraries_only
from gamebatch.tools.conformance.java.project import read_project
from gamebatch.tools.conformance.java.toolchain import Jdk, find_jdk, newer_jdk, run_tool
from tests.support import has_ended, plain_scenario, read, require, write

DEBIAN = Path("/usr/share/java")
JACKSON = [DEBIAN / f"jackson-{part}.jar" for part in ("core", "databind", "annotations")]
LOMBOK = DEBIAN / "lombok.jar"
POM = "<project><properties><maven.compiler.source>21</maven.compiler.source></properties></project>"
MAPPER = "import com.fasterxml.jackson.databind.ObjectMapper;"


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMEBATCH_CACHE", str(tmp_path / "the cache"))


@pytest.fixture
def jdk():
    require(shutil.which("javac"), "no JDK is installed")
    require(all(jar.exists() for jar in [*JACKSON, LOMBOK]), "Debian's Jackson and Lombok are not installed")
    return find_jdk()


def main(body="", package="main", imports="", modifiers="public static"):
    return f"""package {package};
import java.io.*; import java.nio.file.*; import java.util.*; {imports}
public final class Main {{
    {modifiers} void action(final String name, final String out) throws Exception {{
        {body}
    }}
}}"""


def writing(value):
    return f"new ObjectMapper().writeValue(new File(out), {value});"


def answer(project, classpath=None):
    result = java_engine(project, classpath, 60).run("one.json", b"[7]")
    assert result.entries is not None, result.details
    return result.entries


def refusal(project, classpath=None):
    with pytest.raises(LocatedError) as raised:
        java_engine(project, classpath, 60)
    return str(raised.value)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def fake_maven(monkeypatch, script):
    if sys.platform == "win32":
        pytest.skip("the stand-in for Maven is a shell script")
    write("bin/mvn", f"#!/bin/sh\n{script}\n").chmod(0o755)
    monkeypatch.setenv("PATH", os.path.abspath("bin") + os.pathsep + os.environ["PATH"])


def test_an_untidy_project_with_its_own_jars(jdk):
    root = Path("Ștefan's tema 1/proiect")
    values = """List.of(new cards.Card(3), cards.Card.WORD, new File("input").list(),
        Files.readString(Path.of("input", name)), Class.forName("cards.ByName").getSimpleName(),
        new String(Main.class.getResourceAsStream("/note.txt").readAllBytes()))"""
    litter = 'Files.writeString(Path.of("result/litter"), "");'
    source = main(litter + writing(values), imports=MAPPER, modifiers="static")
    write(root / "src/main/Main.java", source.encode("utf-8-sig"))
    card = """package cards; @lombok.Getter @lombok.AllArgsConstructor
        public class Card { public static final String WORD = "ţară"; private int mana; }"""
    write(root / "src/cards/Card.java", card.encode("cp1250"))
    write(root / "src/cards/ByName.java", "package cards; class ByName {}")
    write(root / "src/note.txt", "a resource")
    write(root / "backup/cards/Card.java", "package cards; public class Card {}")
    write(root / "test/CardTest.java", "import org.junit.Test; class CardTest {}")
    write(root.parent / "__MACOSX/src/main/Main.java", b"\0\5")
    write(root / "input/one.json", '["stale"]')
    write(root / "input/two.json", "[]")
    (root / "my lib").mkdir()
    for jar in [*JACKSON, LOMBOK]:
        shutil.copyfile(jar, root / "my lib" / jar.name)
    with zipfile.ZipFile(root / "checkstyle-all.jar", "w") as bundle:
        bundle.writestr("com/puppycrawl/tools/checkstyle/Main.class", b"")
        bundle.writestr("com/fasterxml/jackson/databind/ObjectMapper.class", b"would break the build")
    before = contents(root.parent)
    assert answer(str(root.parent)) == [{"mana": 3}, "ţară", ["one.json"], "[7]", "ByName", "a resource"]
    assert contents(root.parent) == before


def test_maven_gives_the_jars_and_writes_nothing_in_the_project(jdk, monkeypatch):
    jars = os.pathsep.join(map(str, JACKSON))
    fake_maven(monkeypatch, f"test -f pom.xml && mkdir target && printf %s '{jars}' > classpath.txt")
    write("p/pom.xml", POM)
    body = writing('List.of(Main.class.getResource("/a/b.txt") != null)')
    write("p/src/main/java/org/poo/main/Main.java", main(body, "org.poo.main", MAPPER))
    write("p/src/main/resources/a/b.txt", "")
    write("p/src/test/java/Broken.java", "not Java")
    before = contents("p")
    assert answer("p") == [True]
    assert contents("p") == before


def test_a_missing_library_is_named_with_what_maven_said(jdk, monkeypatch):
    fake_maven(monkeypatch, r"printf '\033[0m[ERROR] no network'; exit 1")
    write("p/pom.xml", POM)
    write("p/src/main/Main.java", main(writing("1"), imports=MAPPER))
    message = refusal("p")
    assert "a library is missing: no jar has com.fasterxml.jackson.databind;" in message
    assert "pom.xml names: [ERROR] no network" in message


def test_check_suggests_a_shrink_that_works(jdk, cli):
    write("p/src/main/Main.java", main(writing("List.of()"), imports=MAPPER))
    write("p/src/main/Draft.java", "package main; class Draft { int }")
    write("suite/input/a.json", plain_scenario("getPlayerTurn", "getPlayerTurn"))
    write("suite/ref/ref_a.json", [{"command": "getPlayerTurn", "output": 1}] * 2)
    flags = ["--java", "p", "--classpath", str(DEBIAN / "jackson-*.jar")]
    checked = cli("check", "suite", *flags)
    assert checked.exit_code == 1
    assert "1 file that Main does not use had to be left out: src/main/Draft.java" in checked.stderr
    assert "a.json --java p --classpath " in checked.output
    assert "--engine" not in checked.output
    assert cli("shrink", "suite/input/a.json", *flags, "-o", "small.json", "--max-runs", 3).exit_code == 0
    assert read("small.json")["games"][0]["actions"] == [{"command": "getPlayerTurn"}]


def test_builds_are_shared_by_content_even_at_the_same_time(jdk, monkeypatch):
    source = main('Files.writeString(Path.of(out), "[1]");')
    for project in "abc":
        write(f"{project}/src/main/Main.java", source)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(answer, "ab")) == [[1], [1]]
    with monkeypatch.context() as patch:
        patch.setattr(sys.modules[build.__module__], "run_tool", None)
        assert answer("c") == [1]
    write("c/src/main/Main.java", main('throw new IllegalStateException("mine");'))
    crashed = java_engine("c", None, 60).run("one.json", b"[]")
    assert crashed.cause == "crash"
    assert crashed.signature == "java.lang.IllegalStateException at main.Main.action(Main.java:5)"


def test_a_compile_error_has_its_place_and_is_not_blamed_on_the_jdk(jdk):
    write("p/pom.xml", POM)
    write("p/src/main/Main.java", main('int mana = "three";', imports="import cards.Card;"))
    message = refusal("p")
    assert message.startswith("p: error: the project does not compile")
    assert "src/main/Main.java:2: error: package cards does not exist" in message


@pytest.mark.parametrize(
    "body",
    [
        "new ArrayList<String>().getFirst();",
        "Object o = name; switch (o) { case String s when s.isEmpty() -> {} default -> {} }",
        "record P(int x) {} Object o = name; if (o instanceof P(int x)) {}",
    ],
)
def test_too_old_a_jdk(jdk, body):
    write("p/pom.xml", POM)
    write("p/src/main/Main.java", main(body))
    if jdk.release >= 21:
        assert java_engine("p", None, 60).notes == []
    else:
        assert f"the JDK is too old: it is {jdk.version}, and the project needs Java 21" in refusal("p")


def test_preview_features_are_turned_on(jdk):
    body = 'switch ((Object) name) { case String s -> Files.writeString(Path.of(out), "[1]"); default -> {} }'
    write("p/src/main/Main.java", main(body))
    assert answer("p") == [1]


def test_a_newer_jdk_beside_this_one_is_found(tmp_path):
    for name, version in [("a", "17.0.2"), ("b", "21.0.1"), ("c", "1.8.0")]:
        write(f"jvm/{name}/release", f'JAVA_VERSION="{version}"')
        for program in ("javac", "javac.exe"):
            write(f"jvm/{name}/bin/{program}", "").chmod(0o755)
    write("jvm/jre/release", 'JAVA_VERSION="25"')
    assert newer_jdk(Jdk("jvm/a/bin/javac", "", "17.0.2", 17)) == (tmp_path / "jvm/b").resolve()
    assert newer_jdk(Jdk("jvm/b/bin/javac", "", "21.0.1", 21)) is None


def test_libraries_that_action_does_not_need_may_be_missing(jdk):
    imports = "import checker.Checker; import checker.*;"
    source = main('Files.writeString(Path.of(out), "[" + new Card().mana + "]");', imports=imports)
    runs_checker = 'public static void main(String[] a) { if (a[0] != "}") { new Checker(); } }}'
    write("p/src/main/Main.java", source[:-1] + runs_checker)
    checker = "package checker; import org.junit.Assert; public class Checker extends Assert {}"
    write("p/src/checker/Checker.java", checker)
    card = "package main; import static org.junit.Assert.fail; class Card { int mana = 2; }"
    write("p/src/main/Card.java", card)
    write("p/src/main/Card 2.java", card)
    assert answer("p") == [2]
    assert "no jar has org.junit, which Main.action does not" in java_engine("p", None, 60).notes[0].message
    write("p/src/main/Card.java", card.replace("2;", "2; { fail(); }"))
    assert "a library is missing: no jar has org.junit;" in refusal("p")


def test_a_lombok_that_nothing_uses_is_not_run(jdk):
    write("p/src/main/Main.java", main('Files.writeString(Path.of(out), "[1]", StandardOpenOption.APPEND);'))
    with zipfile.ZipFile("p/lombok.jar", "w") as jar:
        jar.writestr("lombok/Getter.class", b"")
        jar.writestr("META-INF/services/javax.annotation.processing.Processor", "lombok.WouldFail")
    assert answer("p") == [1]


def test_lombok_is_missed_without_an_import(jdk):
    write("p/src/main/Main.java", main(modifiers="@lombok.SneakyThrows static"))
    assert "a library is missing: no jar has lombok;" in refusal("p")


def test_a_damaged_jar_is_named(jdk):
    write("p/src/main/Main.java", main(imports=MAPPER))
    with zipfile.ZipFile("p/damaged.jar", "w") as jar:
        jar.writestr("com/fasterxml/jackson/databind/ObjectMapper.class", b"no class")
    assert "damaged.jar" in refusal("p")


def test_diacritics_in_paths_under_a_plain_locale(jdk, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("GAMEBATCH_CACHE", "Ștefan/cache")
    write("Ștefan/p/src/main/Main.java", main(writing("List.of(1)"), imports=MAPPER))
    for jar in JACKSON:
        shutil.copyfile(jar, f"Ștefan/{jar.name}")
    assert answer("Ștefan/p", "Ștefan") == [1]


def test_a_library_that_is_missed_only_in_the_run_is_named(jdk):
    write("Lib.java", "package org.a; public class Lib { public static void go() { new B(); } } class B {}")
    assert run_tool([jdk.javac, "-d", "classes", "Lib.java"], Path.cwd())[0]
    os.remove("classes/org/a/B.class")
    write("p/src/main/Main.java", main("org.a.Lib.go();"))
    details = java_engine("p", "classes", 60).run("one.json", b"[]").details
    assert "a library is missing: no jar has org.a.B;" in details[-1]


@pytest.mark.parametrize(
    ("taken", "stale"), [("tema/src", "out/src"), ("tema", "target/src"), ("src/main/java", "src")]
)
def test_a_stale_main_is_passed_over(taken, stale):
    write("p/pom.xml", POM)
    for folder in (taken, stale):
        write(f"p/{folder}/main/Main.java", main())
    assert str(read_project("p").main.path) == f"{taken}/main/Main.java"


def test_no_jdk(monkeypatch, tmp_path):
    write("p/src/main/Main.java", main())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    assert "no JDK was found" in refusal("p")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "there is no such folder"),
        ({"README": ""}, "there are no Java sources"),
        ({"src/Game.java": "class Game {}"}, "there is no Main.java"),
        ({"src/Main.java": "class Main { /* void action(String a, String b) */ }"}, "src/Main.java lacks it"),
        ({"a/src/main/Main.java": main(), "b/src/main/Main.java": main()}, "more than one Main.action"),
    ],
)
def test_what_is_no_project(files, cause):
    for name, text in files.items():
        write(f"p/{name}", text)
    assert cause in refusal("p")


def test_the_nearest_main_is_taken():
    for folder in ("src/main/java", "old/src", "out"):
        write(f"p/{folder}/main/Main.java", main())
    assert [str(source.path) for source in read_project("p").sources] == ["src/main/java/main/Main.java"]


@pytest.mark.parametrize(("entry", "cause"), [("none.jar", "there is no jar"), ("text.jar", "is not a jar")])
def test_a_wrong_classpath(entry, cause):
    write("text.jar", "text")
    with pytest.raises(ScenarioError, match=cause):
        read_classpath(entry)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("check --java p --engine e", "only one of --engine and --java"),
        ("check --java p --results r", "only one of --java and --results"),
        ("check --java p --watch", "only one of --watch and --java"),
        ("check --classpath lib", "--classpath needs --java"),
        ("shrink a.json -o b.json", "'--engine' or '--java'"),
    ],
)
def test_flags_that_do_not_go_together(cli, words, cause):
    result = cli(*words.split())
    assert result.exit_code == 2
    assert cause in result.stderr


def test_an_engine_runs_in_its_folder():
    write("there/engine.py", "print('[5]')")
    assert Engine([sys.executable, "engine.py"], 60, "there").run("a.json", b"[]").entries == [5]


def test_a_lombok_config_in_a_sub_package_counts(jdk):
    write(
        "p/src/main/Main.java", main('Files.writeString(Path.of(out), "[" + new cards.Card().mana() + "]");')
    )
    write(
        "p/src/cards/Card.java", "package cards; @lombok.Getter public class Card { private int mana = 4; }"
    )
    write("p/src/cards/lombok.config", "lombok.accessors.fluent = true")
    assert answer("p", str(LOMBOK)) == [4]


STRANGERS_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>a</groupId><artifactId>b</artifactId><version>1</version>
<properties><lib.version>1.0</lib.version></properties>
<dependencies><dependency>
  <groupId>org.a</groupId><artifactId>lib</artifactId><version>${lib.version}</version>
</dependency></dependencies>
<build><extensions><extension>
  <groupId>theirs</groupId><artifactId>theirs</artifactId><version>1</version>
</extension></extensions></build></project>"""


def test_maven_sees_only_the_libraries_of_a_strangers_pom(jdk):
    require(shutil.which("mvn"), "Maven is not installed")

    def validates(pom):
        flags = ["--offline", "--batch-mode", f"-Dmaven.repo.local={Path('repository').absolute()}"]
        return run_tool([shutil.which("mvn"), *flags, "validate"], pom.parent)[0]

    theirs = write("theirs/pom.xml", STRANGERS_POM)
    ours = write("ours/pom.xml", libraries_only([theirs]))
    assert "<groupId>org.a</groupId><artifactId>lib</artifactId><version>1.0</version>" in ours.read_text()
    # Even to validate theirs, Maven tries to load the extension.
    assert (validates(theirs), validates(ours)) == (False, True)


def test_grading_builds_with_a_library_that_maven_fetched(jdk, cli, monkeypatch):
    jars = os.pathsep.join(map(str, JACKSON))
    is_clean = "! grep -q theirs pom.xml && test ! -e .mvn/jvm.config"
    fake_maven(monkeypatch, f"{is_clean} && printf %s '{jars}' > classpath.txt")
    write("class/ana/pom.xml", STRANGERS_POM)
    write("class/ana/.mvn/jvm.config", "-javaagent:theirs.jar")
    write("class/ana/src/main/Main.java", main(writing("List.of(1)"), imports=MAPPER))
    write("suite/input/a.json", [])
    write("suite/ref/ref_a.json", [1])
    assert "ana: 1/1" in cli("grade", "suite", "class", "--out", "out", "--java", "--rules", "none").output


# The input says how a test misbehaves. Each answers with what it can see of those before it.
MOODY = main(
    """String mood = Files.readString(Path.of("input", name));
    runs++;
    List<Object> seen = List.of(ProcessHandle.current().pid(), runs, new File("input").list(),
        new File("result").list(), new File(System.getProperty("java.io.tmpdir")).list(),
        System.getProperty("left", ""), Locale.getDefault().toString(), helper.Counter.next());
    System.setProperty("left", "over");
    Locale.setDefault(Locale.FRANCE);
    Files.writeString(Path.of("result", "litter"), "");
    File.createTempFile("litter", "");
    System.out.println("said in " + name);
    System.out.close();
    if (mood.contains("exit")) System.exit(3);
    if (mood.contains("throw")) throw new IllegalStateException();
    while (mood.contains("hang")) Thread.sleep(10);
    while (mood.contains("memory")) hoard.add(new long[1 << 20]);
    if (mood.contains("thread")) new Thread(() -> { while (true) Thread.yield(); }).start();
    new ObjectMapper().writeValue(new File(out), seen);""",
    imports=MAPPER,
    modifiers="static int runs; static List<long[]> hoard = new ArrayList<>(); public static",
)
COUNTER = "package helper; public class Counter { static int n; public static int next() { return ++n; } }"


@pytest.mark.parametrize("sandbox", [None, Sandbox(megabytes=256)], ids=["plain", "sandbox"])
def test_tests_share_a_jvm_and_nothing_else(jdk, sandbox, monkeypatch, tmp_path):
    require(sandbox is None or mechanism(), "this machine has no sandbox")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-Xmx128m")
    write("p/src/main/Main.java", MOODY)
    assert run_tool([jdk.javac, "-d", "classes", str(write("Counter.java", COUNTER))])[0]
    (tmp_path / "scratch").mkdir()
    engine = java_engine(
        "p", os.pathsep.join(["classes", *map(str, JACKSON)]), 4, sandbox, str(tmp_path / "scratch")
    )

    def process_of_a_calm_test():
        pid, *seen = engine.run("calm.json", b"[]").entries
        assert seen == [1, ["calm.json"], [], [], "", "en_US", 1]
        return pid

    pids = [process_of_a_calm_test(), process_of_a_calm_test()]
    thrown = engine.run("sad.json", b"throw")
    assert (thrown.cause, [line for line in thrown.details if "said" in line]) == (
        "crash",
        ["  said in sad.json"],
    )
    assert pids == [process_of_a_calm_test()] * 2
    for mood, cause in {"exit": "crash", "hang": "timeout", "memory": "crash", "thread": ""}.items():
        assert engine.run("moody.json", mood.encode()).cause == cause
        assert has_ended(pids[-1])
        pids.append(process_of_a_calm_test())
    engine.close()
    assert has_ended(pids[-1])


@pytest.mark.parametrize(
    "body",
    [
        writing("List.of(1)") + "System.exit(0);",
        f"Runtime.getRuntime().addShutdownHook(new Thread(() -> {{ try {{ {writing('List.of(1)')} }}"
        "catch (IOException e) { } }));",
    ],
    ids=["exit", "hook"],
)
def test_an_output_counts_however_the_program_ends(jdk, body):
    write("p/src/main/Main.java", main(body, imports=MAPPER))
    engine = java_engine("p", os.pathsep.join(map(str, JACKSON)), 60)
    assert [engine.run("one.json", b"[]").entries for _ in range(2)] == [[1], [1]]
