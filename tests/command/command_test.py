"""The command as a user meets it, on Linux, under Wine or under an emulator."""

import csv
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / os.environ.get("CISTERN_DATA", "../shared/data")
COMMAND = [*os.environ["EMULATOR"].split(), os.environ["PROGRAM"]]
WINDOWS = COMMAND[-1].endswith(".exe")
SCAN = "rue é 点云 🚗.pcd"


class InAFolder(unittest.TestCase):
    """It holds the street scan and the channels, and no old code page can spell its name."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="cistern-ö地图-"))
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copy(ROOT / "examples/data/street.pcd", self.folder / SCAN)

    def start(self, *words):
        process = subprocess.Popen(
            [*COMMAND, *map(str, words)],
            cwd=self.folder,
            env={**os.environ, "CISTERN_RUNTIME_DIR": str(self.folder / "渠道")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, given=b"", status=0):
        out, messages = process.communicate(given, timeout=300)
        self.assertEqual(process.returncode, status, messages.decode())
        return out if status == 0 else messages.decode()

    def output(self, *words, given=b""):
        return self.finish(self.start(*words), given)

    def refusal(self, *words, status=1):
        return self.finish(self.start(*words), status=status)

    def grid(self, *words, given=b""):
        return self.output("voxelize", "--device", "cpu", "-o", "-", *words, given=given)

    def content(self, name):
        return (self.folder / name).read_bytes()


class Files(InAFolder):
    def test_standard_streams_pass_every_byte(self):
        self.output("voxelize", SCAN, "-o", "сетка.csv")
        grid = self.content("сетка.csv")
        self.assertGreater(grid.count(b"\n"), 500)
        self.assertNotIn(b"\r", grid)
        self.assertEqual(self.grid(SCAN), grid)
        self.assertIn(b"\x1a", self.content(SCAN))  # It ends a text on Windows.
        self.assertEqual(self.grid("-", given=self.content(SCAN)), grid)
        self.assertEqual(self.grid("-", "--progress", given=self.content(SCAN)), grid)
        self.assertEqual(self.output("voxelize", SCAN, "-o", "/dev/stdout"), grid)

    def test_a_folder_is_its_tiles(self):
        (self.folder / "tuiles é").mkdir()
        shutil.copy(self.folder / SCAN, self.folder / "tuiles é/一.pcd")
        self.assertEqual(self.grid("tuiles é"), self.grid(SCAN))
        for folder in ("tuiles é", "tuiles é/"):
            refusal = self.refusal("voxelize", folder, "-o", "tuiles é/二.pcd", status=2)
            self.assertIn("would be read as a tile", refusal)

    def test_a_map_is_the_same_on_every_system_and_grows(self):
        self.output("voxelize", SCAN, "--leaf", 16, "-o", "地图.cgrid")
        stored = ROOT / "tests/points/map/street.v1.cgrid"
        self.assertEqual(self.content("地图.cgrid"), stored.read_bytes())
        self.output("voxelize", "地图.cgrid", SCAN, "-o", "地图.cgrid")
        self.assertEqual(self.grid("地图.cgrid"), self.grid(stored, SCAN))
        self.assertEqual({path.name for path in self.folder.iterdir()}, {SCAN, "地图.cgrid"})

    def test_faults_name_the_file_and_lose_nothing(self):
        self.assertIn("无.pcd: cannot read: No such file", self.refusal("voxelize", "无.pcd"))
        self.assertIn("also an input", self.refusal("voxelize", SCAN, "-o", SCAN, status=2))
        self.assertIn("does not exist", self.refusal("voxelize", SCAN, "-o", "无/a.csv"))

    @unittest.skipUnless(WINDOWS, "elsewhere, the shell does it")
    def test_wildcards_are_expanded(self):
        self.assertEqual(self.grid("*.pcd"), self.grid(SCAN))

    @unittest.skipUnless(WINDOWS, "only it has such names")
    def test_names_mean_what_windows_takes_them_for(self):
        whole = "\\\\?\\Z:" + str(self.folder).replace("/", "\\")
        for _ in ("new", "replaced"):
            self.output("voxelize", SCAN, "-o", whole + "\\a.csv")
        self.assertEqual(self.content("a.csv"), self.grid(SCAN))
        self.output("voxelize", SCAN, "-o", "NUL")
        for name in ("b.cgrid.", "b:c.csv"):
            self.assertIn("cannot write", self.refusal("voxelize", SCAN, "-o", name))

    @unittest.skipUnless(WINDOWS, "elsewhere, it is ported")
    def test_compiling_for_the_cpu_is_refused(self):
        (self.folder / "é.okl").write_text(
            "@kernel void zero(const int n, float* x) {"
            "  for (int i = 0; i < n; ++i; @tile(16, @outer, @inner)) x[i] = 0; }"
        )
        self.assertIn(b"zero", self.output("okl", "é.okl", "--target", "cpu"))
        self.assertIn("on Linux only", self.refusal("okl", "é.okl", "--target", "cpu", "--compile"))


class Alignment(InAFolder):
    def test_a_scan_is_found_in_itself(self):
        guess = ("--guess", "0.6,-0.3,0,0,0,5deg")
        self.output("align", SCAN, "-", *guess, "-o", "轨迹.txt", given=self.content(SCAN))
        pose = [float(word) for word in self.content("轨迹.txt").splitlines()[-1].split()[1:]]
        for found, right in zip(pose, [0, 0, 0, 0, 0, 0, 1], strict=True):
            self.assertAlmostEqual(found, right, delta=0.01)


class Channels(InAFolder):
    def publish(self, *words):
        sender = self.start("publish", "lidar", "--device", "cpu", SCAN, *words)
        self.assertTrue(any(b"Waiting" in line for line in sender.stderr))
        return sender

    def test_a_scan_goes_from_one_process_to_another(self):
        sender = self.publish()
        self.assertIn(b"lidar", self.output("channels"))
        self.assertEqual(self.grid("channel:lidar"), self.grid(SCAN))
        self.finish(sender)
        self.assertEqual(self.output("channels"), b"")
        self.assertEqual([path for path in (self.folder / "渠道").rglob("*") if path.is_file()], [])

    def test_a_killed_sender_leaves_its_name_to_the_next(self):
        killed = self.publish()
        killed.kill()
        killed.wait()
        sender = self.publish()
        self.assertEqual(self.grid("channel:lidar"), self.grid(SCAN))
        self.finish(sender)


class Machine(InAFolder):
    def need_children(self):
        if "qemu" in COMMAND[0]:
            self.skipTest("an emulated program cannot start itself")

    def test_the_doctor_shares_host_memory(self):
        self.need_children()
        checks = {c["name"]: c for c in json.loads(self.output("doctor", "--json"))["checks"]}
        for name in ("host/plain", "host/shareable", "host/to_process"):
            self.assertTrue(checks[name]["ok"], checks[name])
        for check in checks.values():
            self.assertNotIn("the process that tried it", check["detail"])

    def test_the_demo_runs(self):
        self.need_children()
        self.assertIn(b"frames", self.output("demo", "--device", "cpu", "--seconds", 1))

    def test_the_bandwidth_of_the_host_is_measured(self):
        quick = ["bandwidth", "--device", "cpu", "-s", "host", "--size", "1MiB", "--samples", 3]
        (self.folder / "基线.json").write_bytes(self.output(*quick, "--json", "--csv", "带宽.csv"))
        rows = list(csv.DictReader(self.content("带宽.csv").decode().splitlines()))
        self.assertGreater(len(rows), 0)
        self.assertIn("基线.json: ", self.refusal(*quick, "--racks", "基线.json"))
        same = ("--baseline", "基线.json", "--csv", "./基线.json")
        self.assertIn("also an input", self.refusal(*quick, *same, status=2))


class RealData(InAFolder):
    @classmethod
    def setUpClass(cls):
        if not (DATA / "expected").is_dir():
            raise unittest.SkipTest("CISTERN_DATA names no folder of scans")

    def test_scans_give_their_expected_grids(self):
        tables = sorted((DATA / "expected").glob("*.leaf*.csv"))
        self.assertGreater(len(tables), 0)
        for table in tables:
            name, leaf = table.stem.split(".leaf")
            (scan,) = (DATA / "scans").glob(f"{name}.p*")
            found = self.grid(scan, "--leaf", leaf).decode().splitlines()
            right = table.read_text().splitlines()
            self.assertEqual(len(found), len(right), table)
            for ours, theirs in zip(csv.reader(found[1:]), csv.reader(right[1:]), strict=True):
                self.assertEqual(ours[:4], theirs[:4], table)
                for column in range(4, 13):
                    self.assertAlmostEqual(
                        float(ours[column]), float(theirs[column]), delta=1e-5, msg=table
                    )
