package ort

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Microsoft's npm package, which holds the library for every platform.
const (
	npmPackage = "onnxruntime-node"
	// PinnedVersion is the version of onnxruntime that Install installs.
	PinnedVersion = "1.31.1"
	// pinnedDigest is what `npm view onnxruntime-node@VERSION dist.integrity` prints.
	pinnedDigest = "sha512-ijnSghbDHVWaQ2nDPmVccPlCHI8kH1Mx1aJ4a/qzRP16bBcVs4E3EqZQKZCkhWnbqN1tuQWxagimFtDpbPYYQw=="
)

// cacheFolder is where Install puts the library.
func cacheFolder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "seer", "onnxruntime-"+PinnedVersion), err
}

// Install fetches the pinned onnxruntime with `npm pack`, from whichever registry
// the user's npm is set to, and puts the library in the user's cache, where Find
// looks. It returns the library's path. The file appears whole or not at all, and
// only if the package has the pinned checksum.
func Install(ctx context.Context) (string, error) {
	folder, err := cacheFolder()
	var path string
	if err == nil {
		path, err = install(ctx, folder, runtime.GOOS+"/"+runtime.GOARCH, pinnedDigest)
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", fmt.Errorf("cannot install onnxruntime: %w\n"+
			"Mend that and run `seer setup` again, or install onnxruntime 1.%d or newer with one of\n"+
			"  brew install onnxruntime\n"+
			"  conda install -c conda-forge 'onnxruntime>=1.%[2]d'\n"+
			"  pip install 'onnxruntime>=1.%[2]d'  (not on an Intel Mac)\n"+
			"and, if `seer setup` does not find it, set $%s to its %s",
			err, oldestMinor, Variable, libraryPattern(runtime.GOOS))
	}
	return filepath.EvalSymlinks(path) // as Find spells it
}

// packagedLibrary gives a platform's file in the package, and the name to
// install it under, which has the version in it.
func packagedLibrary(platform string) (member, name string, err error) {
	const root = "package/bin/napi-v6/"
	switch platform {
	case "linux/amd64":
		return root + "linux/x64/libonnxruntime.so.1", "libonnxruntime.so." + PinnedVersion, nil
	case "linux/arm64":
		return root + "linux/arm64/libonnxruntime.so.1", "libonnxruntime.so." + PinnedVersion, nil
	case "darwin/arm64":
		return root + "darwin/arm64/libonnxruntime.1.dylib", "libonnxruntime." + PinnedVersion + ".dylib", nil
	}
	return "", "", fmt.Errorf("%s %s has no library for %s", npmPackage, PinnedVersion, platform)
}

func install(ctx context.Context, folder, platform, digest string) (string, error) {
	member, name, err := packagedLibrary(platform)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(folder, "download-") // on the same disk, for the rename
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)

	archive, err := npmPack(ctx, scratch)
	if err != nil {
		return "", err
	}
	if got := integrity(archive); got != digest {
		return "", fmt.Errorf("npm gave a %s with checksum %s, not %s", npmPackage, got, digest)
	}
	unpacked, path := filepath.Join(scratch, name), filepath.Join(folder, name)
	if err := unpack(archive, member, unpacked); err != nil {
		return "", fmt.Errorf("unpacking %s: %w", member, err)
	}
	return path, os.Rename(unpacked, path)
}

// integrity is an archive's checksum, written as npm writes it.
func integrity(archive []byte) string {
	sum := sha512.Sum512(archive)
	return "sha512-" + base64.StdEncoding.EncodeToString(sum[:])
}

// npmPack downloads the package into an empty folder and returns its bytes.
func npmPack(ctx context.Context, folder string) ([]byte, error) {
	npm := exec.CommandContext(ctx, "npm", "pack", "--ignore-scripts", "--loglevel=error", npmPackage+"@"+PinnedVersion)
	npm.Dir = folder
	if said, err := npm.CombinedOutput(); err != nil {
		if said = bytes.TrimSpace(said); len(said) > 0 {
			return nil, fmt.Errorf("npm pack: %w\n%s", err, said)
		}
		return nil, fmt.Errorf("npm pack: %w", err)
	}
	return os.ReadFile(filepath.Join(folder, npmPackage+"-"+PinnedVersion+".tgz"))
}

// unpack writes one member of a gzipped tar archive to path, and syncs it.
func unpack(archive []byte, member, path string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	members := tar.NewReader(unzipped)
	for {
		header, err := members.Next()
		if err != nil {
			return err
		}
		if header.Name == member {
			break
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, members)
	return errors.Join(err, file.Sync(), file.Close())
}
