// Release builds the archives of a release, and their SHA256SUMS, in dist.
//
//	go run ./internal/release
//	go run ./internal/release linux/amd64
//
// Run it at the root of a git checkout. One commit and one version of Go give
// the same bytes on any machine.
package main

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	folder  = "dist"
	program = "./cmd/bloomlink"
)

var allTargets = []string{
	"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64",
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	targets := os.Args[1:]
	if len(targets) == 0 {
		targets = allTargets
	}
	if err := release(targets); err != nil {
		log.Fatal(err)
	}
}

func release(targets []string) error {
	if _, err := os.Stat(program); err != nil {
		return fmt.Errorf("%w; run this at the root of the checkout", err)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		name, archive, err := build(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, archive, 0o666); err != nil {
			return err
		}
		fmt.Println(path)
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o666)
}

// build returns the archive for one target, and its name.
func build(target string) (name string, archive []byte, err error) {
	system, processor, ok := strings.Cut(target, "/")
	if !ok {
		return "", nil, fmt.Errorf("not a target; give any of %s", strings.Join(allTargets, ", "))
	}
	// These override the builder's own settings, which would change the binary.
	env := []string{
		"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly",
		"GOWORK=off",
	}
	executable, pack, ending := "bloomlink", packTar, ".tar.gz"
	if system == "windows" {
		executable, pack, ending = "bloomlink.exe", packZip, ".zip"
	}
	committed, err := commitTime()
	if err != nil {
		return "", nil, err
	}
	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, executable)
	_, err = run(env, "go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", binary, program)
	if err != nil {
		return "", nil, err
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", nil, err
	}
	files, err := contents(binary, env)
	if err != nil {
		return "", nil, err
	}
	name = strings.Join([]string{"bloomlink", info.Main.Version, system, processor}, "_")
	var packed bytes.Buffer
	err = pack(&packed, name, files, committed)
	return name + ending, packed.Bytes(), err
}

func commitTime() (time.Time, error) {
	lines, err := run(nil, "git", "log", "-1", "--no-show-signature", "--format=%ct")
	if err != nil {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(lines[0], 10, 64)
	return time.Unix(seconds, 0).UTC(), err
}

// run returns the lines that a command prints.
func run(env []string, name string, args ...string) ([]string, error) {
	command := exec.Command(name, args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return strings.Split(strings.TrimSpace(string(printed)), "\n"), nil
}
