package main

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/bundle"
)

func trainManifest(t *testing.T, args ...string) bundle.Manifest {
	t.Helper()
	return decode[bundle.Manifest](t, succeed(t, append([]string{"train", "--json", "--epochs", "3"}, args...)...).stdout)
}

func TestTrainSaysWhyItCannot(t *testing.T) {
	parent := t.TempDir()
	out := filepath.Join(parent, "m")
	for _, c := range [][2]string{
		{filepath.Join(parent, "missing.json"), "no such file"},
		{fileWith(t, "empty.json", ""), "empty"},
		{fileWith(t, "chat.csv", "user,item,text\na,x,It came on Monday.\nb,x,I gave it to my son.\n"), "no aspects"},
	} {
		refuse(t, exitFailed, []string{"train", c[0], "--out", out}, c[1])
	}
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("the failures left %v", left)
	}
	reviews := sampleFile(t)
	refuse(t, exitFailed, []string{"train", reviews, "--out", filepath.Dir(reviews)}, "is not a model")
	refuse(t, exitUsage, []string{"train", reviews}, "--out")
	refuse(t, exitUsage, []string{"train", reviews, "--out"}, "out")
	refuse(t, exitUsage, []string{"train", reviews, "--out", out, "--aspect-share", "2"}, "--aspect-share")
}

func TestInitRefusesAnotherShapeBeforeReading(t *testing.T) {
	start := []string{"train", "unread.json", "--out", filepath.Join(t.TempDir(), "m"), "--init", sampleModel(t)}
	refuse(t, exitUsage, append(start, "--recipe", "paper"), "has the fast recipe")
	refuse(t, exitUsage, append(start, "--lstm-size", "8"), "64 (LSTM)")
	refuse(t, exitFailed, append(start, "--recipe", "fast", "--lstm-size", "64"), "unread.json")
}

func TestTheSeedDecidesTheModel(t *testing.T) {
	reviews, out := sampleFile(t), filepath.Join(t.TempDir(), "m")
	first := trainManifest(t, reviews, "--out", out)
	if again := trainManifest(t, "--out", out, "--threads", "1", reviews); again.Checksum != first.Checksum {
		t.Errorf("the files were %v, and are now %v", first.Files, again.Files)
	}
	if other := trainManifest(t, reviews, "--out", out, "--seed", "2"); other.Files[bundle.Network] == first.Files[bundle.Network] {
		t.Error("another seed gave the same network")
	}
}

func TestAKilledRunLeavesTheOldModelAndResumes(t *testing.T) {
	reviews, out := sampleFile(t), filepath.Join(t.TempDir(), "m")
	long := []string{reviews, "--epochs", "12", "--patience", "12", "--seed", "5"}
	want, old := trainManifest(t, append(long, "--out", out+"2")...), trainManifest(t, reviews, "--out", out)

	run := programCommand(append([]string{"train", "--json", "--out", out}, long...)...)
	stderr, err := run.StderrPipe()
	if err != nil || run.Start() != nil {
		t.Fatal("cannot start a run")
	}
	for lines := bufio.NewScanner(stderr); lines.Scan() && !strings.Contains(lines.Text(), "epoch 2"); {
		t.Log(lines.Text())
	}
	if run.Process.Kill() != nil || run.Wait() == nil {
		t.Skip("the run ended before it could be killed")
	}
	folder, err := bundle.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	if sum := folder.Manifest.Checksum; folder.Verify() != nil || sum != old.Checksum && sum != want.Checksum {
		t.Error("the folder holds neither model")
	}
	if got := trainManifest(t, append(long, "--out", out, "--resume")...); got.Checksum != want.Checksum {
		t.Errorf("resuming gave %v, and an unbroken run %v", got.Files, want.Files)
	}
	if left, _ := filepath.Glob(out + ".*"); len(left) > 0 {
		t.Errorf("it left %q", left)
	}
}

func TestADamagedFileIsNamed(t *testing.T) {
	files, err := os.ReadDir(sampleModel(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		dir := filepath.Join(t.TempDir(), "m")
		if err := os.CopyFS(dir, os.DirFS(sampleModel(t))); err != nil {
			t.Fatal(err)
		}
		succeed(t, "verify", "--model", dir)
		path := filepath.Join(dir, file.Name())
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		data[len(data)-8] ^= 1
		for command, damaged := range map[string][]byte{"verify": data, "recommend": data[:len(data)/2]} {
			if err := os.WriteFile(path, damaged, 0o666); err != nil {
				t.Fatal(err)
			}
			refuse(t, exitFailed, []string{command, "--model", dir}, file.Name())
		}
	}
}

func TestTrainSaysWhatItMakesOfItsInput(t *testing.T) {
	strayRating := fileWith(t, "reviews.csv", kettleReviews()+"u0,k9,50,1700000000,The lid is great.\n")
	profile := fileWith(t, "profile.csv", succeed(t, "extract", strayRating, "--out", "-").stdout)
	start := []string{"train", "--out", filepath.Join(t.TempDir(), "m"), "--epochs", "1"}
	refuse(t, exitDone, append(start, profile, "--lexicon", fileWith(t, "words.txt", "not aspect: lid")),
		"the ratings run from 1 to 50, and are read on a scale of 0 to 100", "--lexicon does not change a profile", "implied aspects: none")
	refuse(t, exitFailed, append(start, "unread.csv", "--import", "missing.csv"), "missing.csv")
	refuse(t, exitFailed, append(start, profile, "--init", profile), "is a file, and a model is a folder")
}
