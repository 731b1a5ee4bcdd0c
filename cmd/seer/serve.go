package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/serve"
)

// tokenVariable holds the token. No flag does, since others can read a command line.
const tokenVariable = "SEER_TOKEN"

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "answer HTTP requests, and show a page to try the model on",
		Flags: []cli.Flag{
			modelFlag(),
			&cli.StringFlag{Name: "listen", Value: serve.DefaultAddress, Usage: "the `HOST:PORT` to listen on; any host but loopback needs a token"},
			&cli.StringFlag{Name: "token-file", TakesFile: true, Usage: "the `FILE` that holds the token that requests must carry (default: $" + tokenVariable + ")"},
			&cli.BoolFlag{Name: "reviewer-ids", DisableDefaultText: true, Usage: "name each sentence's reviewer, and list the users"},
			&cli.DurationFlag{Name: "timeout", Value: serve.DefaultTimeout, Usage: "the most `TIME` to work on one request"},
			&cli.IntFlag{Name: "max-pending", Value: serve.DefaultMaxPending, Usage: "the `N` requests that may be waiting or running; more get 503"},
			&cli.DurationFlag{Name: "poll", Value: serve.DefaultPoll, Usage: "the `TIME` between checks for a retrained model; SIGHUP checks at once"},
			&cli.DurationFlag{Name: "drain-delay", Usage: "the `TIME` to go on answering after SIGTERM, while /readyz fails"},
			choiceFlag("log-level", "the least that is logged, where info has each request", "info", "debug", "warn", "error"),
			runtimeFlag(),
		},
		Action: runServer,
	}
}

func runServer(c *cli.Context) error {
	opts, err := serveOptions(c)
	if err != nil {
		return err
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer close(hangups)
	defer signal.Stop(hangups)

	server, err := serve.Open(c.String("model"), opts)
	switch {
	case errors.Is(err, serve.ErrNeedsToken):
		return usagef("--listen %w; put one in $%s or in a --token-file", err, tokenVariable)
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
	_, _ = fmt.Fprintln(c.App.Writer, server.URL()) // the log has it too
	return server.Run(c.Context)
}

func serveOptions(c *cli.Context) (opts serve.Options, err error) {
	if err := need(c, "model"); err != nil {
		return opts, err
	}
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
		return opts, usagef("--timeout, --max-pending and --poll must be above 0, and --drain-delay not below it")
	}
	_, port, err := net.SplitHostPort(opts.Address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return opts, usagef("--listen %q is not a host and port such as %s", opts.Address, serve.DefaultAddress)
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
		return "", usagef("%s must hold a token: one line of ASCII, such as `openssl rand -hex 32` prints", source)
	}
	return token, nil
}
