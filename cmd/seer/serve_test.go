package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/seer-toolkit/seer/internal/sample"
)

func TestServeRefusesWrongFlags(t *testing.T) {
	serve := func(flags ...string) []string { return append([]string{"serve", "--model", t.TempDir()}, flags...) }
	t.Setenv(tokenVariable, " ")
	refuse(t, exitUsage, serve(), "$SEER_TOKEN must hold a token")
	os.Unsetenv(tokenVariable)
	refuse(t, exitUsage, []string{"serve"}, "--model is needed")
	refuse(t, exitUsage, serve("--listen", "0.0.0.0:0"), "needs a token", "--token-file")
	refuse(t, exitUsage, serve("--listen", "8080"), "not a host and port")
	refuse(t, exitUsage, serve("--listen", "127.0.0.1:99999"), "not a host and port")
	refuse(t, exitUsage, serve("--timeout", "0s"), "above 0")
	refuse(t, exitUsage, serve("--token-file", fileWith(t, "token", "two\nlines")), "one line")
	refuse(t, exitFailed, serve("--token-file", "missing"), "reading the token", "missing")
	refuse(t, exitFailed, serve(), "is not a model")
	refuse(t, exitUsage, serve("--model", "toys=m"), "needs a name", "NAME=DIR")
	refuse(t, exitUsage, []string{"serve", "--model", "a=m", "--model", "a=n"}, "twice")
	refuse(t, exitUsage, []string{"serve", "--model", "=m"}, "NAME=DIR")
	refuse(t, exitFailed, []string{"serve", "--model", "a=" + sampleModel(t), "--model", "b=missing"}, "missing")
	refuse(t, exitFailed, []string{"serve", "--model", "runs/day=1"}, "runs/day=1")

	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	refuse(t, exitFailed, []string{"serve", "--model", sampleModel(t), "--listen", taken.Addr().String()}, "choose another port")
}

func TestTheDemoServesItsViewAndTidiesUp(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- seerProgram().Run(ctx, []string{"seer", "demo", "--serve", "--listen", "127.0.0.1:0"}, nil, stdout, io.Discard)
		stdout.Close()
	}()
	var url string
	if _, err := fmt.Fscanln(printed, &url); err != nil || !strings.HasSuffix(url, "/#item=ridgeline-28&user=hana&versus=colin") {
		t.Fatalf("it printed %q: %v", url, err)
	}
	response, err := http.Get(url)
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("the page gave %v, %v", response, err)
	}
	if stop(); <-status != exitDone {
		t.Error("it failed when it was stopped")
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("it left %v: %v", left, err)
	}
}

func TestServeAnswersAsExplainDoesAndObeysSignals(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server := exec.CommandContext(t.Context(), os.Args[0], "serve", "--model", sampleModel(t), "--listen", "127.0.0.1:0",
		"--reviewer-ids", "--timeout", "1h", "--token-file", fileWith(t, "token", "\ufeffsesame\r\n"))
	server.Env = append(os.Environ(), asProgram+"=1")
	stdout, err := server.StdoutPipe()
	check(err)
	stderr, err := server.StderrPipe()
	check(err)
	check(server.Start())
	log := bufio.NewScanner(stderr)
	awaitLog := func(message string) {
		t.Helper()
		for log.Scan() {
			if decode[struct{ Msg string }](t, log.Text()).Msg == message {
				return
			}
		}
		t.Fatalf("the log ended without %q", message)
	}
	awaitLog("listening")
	var url string
	_, err = fmt.Fscanln(stdout, &url)
	check(err)
	check(server.Process.Signal(syscall.SIGHUP))
	awaitLog("model loaded")

	request, err := http.NewRequest(http.MethodPost, url+"/v1/explain", strings.NewReader(fmt.Sprintf(`{"user":%q,"item":%q}`, sample.Hiker, sample.Item)))
	check(err)
	request.Header.Set("Authorization", "Bearer sesame")
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	check(err)
	if want := succeed(t, "explain", "--model", sampleModel(t), "--user", sample.Hiker, "--item", sample.Item, "--json").stdout; string(got) != want {
		t.Errorf("the server said\n%s, and the command\n%s", got, want)
	}

	check(server.Process.Signal(syscall.SIGTERM))
	awaitLog("stopped")
	check(server.Wait())
}
