package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/serve"
)

// tokenVariable holds the token. No flag does, since others can read a command line.
const tokenVariable = "SEER_TOKEN"

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "answer HTTP requests, and show a page to try the model on",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "model", TakesFile: true, KeepSpace: true, Usage: "the model folder `DIR`; to serve several, repeat it as NAME=DIR"},
			listenFlag(),
			&cli.StringFlag{Name: "token-file", TakesFile: true, Usage: "the `FILE` that holds the token that requests must carry (default: $" + tokenVariable + ")"},
			&cli.BoolFlag{Name: "reviewer-ids", DisableDefaultText: true, Usage: "name each sentence's reviewer, and list the users"},
			&cli.DurationFlag{Name: "timeout", Value: serve.DefaultTimeout, Usage: "the most `TIME` to work on one request"},
			&cli.IntFlag{Name: "max-pending", Value: serve.DefaultMaxPending, Usage: "the `N` requests that may be waiting or running; more get 503"},
			&cli.DurationFlag{Name: "poll", Value: serve.DefaultPoll, Usage: "the `TIME` between checks for a retrained model; SIGHUP checks at once"},
			&cli.DurationFlag{Name: "drain-delay", Usage: "the `TIME` to go on answering after SIGTERM, while /readyz fails"},
			cmdline.ChoiceFlag("log-level", "the least that is logged, where info has each request", "info", "debug", "warn", "error"),
			cmdline.RuntimeFlag(),
		},
		Action: runServer,
	}
}

func listenFlag() cli.Flag {
	return &cli.StringFlag{Name: "listen", Value: serve.DefaultAddress, Usage: "the `HOST:PORT` to listen on; any host but loopback needs a token"}
}

func runServer(c *cli.Context) error {
	dirs, err := modelFolders(c)
	if err != nil {
		return err
	}
	opts, err := serveOptions(c)
	if err != nil {
		return err
	}
	return serveUntilStopped(c, dirs, opts, func(url string) {
		_, _ = fmt.Fprintln(c.App.Writer, url) // the log has it too
	})
}

// serveUntilStopped runs a server, and calls listening with its address once it has one.
func serveUntilStopped(c *cli.Context, dirs map[string]string, opts serve.Options, listening func(url string)) error {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer close(hangups)
	defer signal.Stop(hangups)

	server, err := serve.Open(dirs, opts)
	switch {
	case errors.Is(err, serve.ErrNeedsToken):
		return cmdline.Usagef("--listen %w; put one in $%s or in a --token-file", err, tokenVariable)
	case errors.Is(err, syscall.EADDRINUSE):
		return fmt.Errorf("%w; choose another port with --listen", err)
	case err != nil:
		return err
	}
	go func() {
		for range hangups {
			server.Reload()
		}
	}()
	listening(server.URL())
	return server.Run(c.Context)
}

// modelFolders returns the folders of --model by their names. A path that exists is
// never cut at its "=", and nor is one with a "/" before that.
func modelFolders(c *cli.Context) (map[string]string, error) {
	values, dirs := c.StringSlice("model"), map[string]string{}
	for _, value := range values {
		name, dir, named := strings.Cut(value, "=")
		if _, err := os.Stat(value); err == nil || !named || strings.Contains(name, "/") {
			name, dir, named = "", value, false
		}
		switch {
		case !named && len(values) > 1:
			return nil, cmdline.Usagef("--model %s needs a name, since there are several: write each as --model NAME=DIR", value)
		case named && (dir == "" || !regexp.MustCompile(`^[\pL\pN_.-]+$`).MatchString(name)):
			return nil, cmdline.Usagef(`--model %s is not NAME=DIR, with a name of letters, digits, "_", "." and "-"`, value)
		case dirs[name] != "":
			return nil, cmdline.Usagef("--model: the name %q is given twice", name)
		}
		dirs[name] = dir
	}
	return dirs, cmdline.Need(c, "model")
}

func serveOptions(c *cli.Context) (opts serve.Options, err error) {
	var level slog.Level
	if err := level.UnmarshalText([]byte(c.String("log-level"))); err != nil {
		return opts, err
	}
	opts = serve.Options{
		Address: c.String("listen"), ReviewerIDs: c.Bool("reviewer-ids"), Runtime: c.String("onnxruntime"),
		Timeout: c.Duration("timeout"), MaxPending: c.Int("max-pending"), Poll: c.Duration("poll"), DrainDelay: c.Duration("drain-delay"),
		Log: slog.New(slog.NewJSONHandler(c.App.ErrWriter, &slog.HandlerOptions{Level: level})),
	}
	if opts.Timeout <= 0 || opts.MaxPending <= 0 || opts.Poll <= 0 || opts.DrainDelay < 0 {
		return opts, cmdline.Usagef("--timeout, --max-pending and --poll must be above 0, and --drain-delay not below it")
	}
	_, port, err := net.SplitHostPort(opts.Address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return opts, cmdline.Usagef("--listen %q is not a host and port such as %s", opts.Address, serve.DefaultAddress)
	}
	opts.Token, err = readToken(c)
	return opts, err
}

// readToken refuses a token that is set but empty, which would otherwise turn authentication off.
func readToken(c *cli.Context) (string, error) {
	source := "$" + tokenVariable
	token, set := os.LookupEnv(tokenVariable)
	if c.IsSet("token-file") {
		source = c.String("token-file")
		text, err := os.ReadFile(source)
		if err != nil {
			return "", fmt.Errorf("reading the token: %w", err)
		}
		token, set = strings.TrimPrefix(string(text), "\ufeff"), true
	}
	token = strings.TrimSpace(token)
	if set && (token == "" || strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' })) {
		return "", cmdline.Usagef("%s must hold a token: one line of ASCII, such as `openssl rand -hex 32` prints", source)
	}
	return token, nil
}
