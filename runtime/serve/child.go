package serve

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/host"
	"bgltools/runtime/host/apikey"
	"bgltools/runtime/host/mask"
	"bgltools/runtime/journal"
	"bgltools/runtime/session"
	"bgltools/runtime/takes"
	"bgltools/runtime/worker"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

const (
	// newsDelay lets a quick turn report once, at its end.
	newsDelay = 2 * time.Millisecond
	// progressInterval is the shortest time between two notes of progress.
	progressInterval = 100 * time.Millisecond
	// longestProblem bounds a refusal, which may quote the name of a port that the caller made up.
	longestProblem = 2_000
	// stuckAfter is how long a script may take to notice that it was stopped.
	stuckAfter = 500 * time.Millisecond
)

// child is a worker's side of a run.
type child struct {
	*library
	*deployment
	server  *worker.Parent
	job     *job
	board   *session.Loaded
	session *session.Session
	journal *journal.Journal
	cancel  context.CancelFunc

	// These belong to the session's hooks, which are called one at a time.
	wants wants
	// mustClaim is set from an answer until the run next reaches outside.
	mustClaim bool
	// questions counts those so far, and inputArguments are those of the last.
	questions      int
	inputArguments *value.Object
	lastProgress   time.Time

	// sending keeps the reports in order.
	sending sync.Mutex
	next    report
	timer   *time.Timer
	// quiet is how many more bytes of journal may stay in the worker. An invoke that has changed nothing can do without them.
	quiet  int
	output string
}

func failedOutcome(status int, message string) *outcome {
	return &outcome{Status: status, Message: message}
}

func failedWith(err error) *outcome {
	return failedOutcome(http.StatusInternalServerError, err.Error())
}

func (c *child) run(ctx context.Context) *outcome {
	var err error
	if c.deployment, err = c.load(c.server, c.job.Start.Version); err != nil {
		return failedOutcome(http.StatusServiceUnavailable, "the run's boards cannot be read"+tryAgain)
	}
	var end *outcome
	if c.board, err = c.loadBoard(c.job.Start.Path); err != nil {
		end = failedWith(err)
	} else if c.job.Start.Mode == describing {
		end = c.describe(ctx)
	} else {
		end = c.runBoard(ctx)
	}
	end.Message, end.At = c.hideFolders(end.Message), c.hideFolders(end.At)
	return end
}

func (c *child) runBoard(ctx context.Context) *outcome {
	from := c.job.Start
	options := session.Options{
		Host:   host.Options{Secrets: c.grants.Secrets, AllowHosts: c.grants.AllowHosts, TrustHosts: c.grants.TrustHosts, Network: c.network},
		Invoke: from.Mode != running, Tool: from.Mode == calling, Start: from.Label, Model: c.Model,
		MaxSteps: &c.maxSteps, StepsEachTurn: true, Advise: c.advise, Emit: c.emit, Deltas: c.wants.Deltas,
	}
	if options.Invoke {
		values, refusal := c.checkValues(ctx)
		if refusal != nil {
			return refusal
		}
		options.Inputs = []*value.Object{values}
	}
	if from.Mode != invoking {
		options.Ask, options.Waits = c.ask, true
	}
	if from.Mode == calling {
		options.Around = c.noteProgress
	}
	if from.Mode == invoking {
		c.quiet = smallTurn
	}
	var err error
	c.journal, err = journal.New(journal.Options{Past: c.job.Past, Write: c.write, KeepFailures: true, ShowPast: true})
	if err != nil {
		return failedWith(err)
	}
	c.job.Past, options.Journal = nil, c.journal
	if c.session, err = c.board.Start(options); err != nil {
		return failedWith(err)
	}
	ctx, c.cancel = context.WithCancel(ctx)
	defer c.cancel()
	result := c.session.Run(ctx)
	c.journal.Settle() // Even past the memory limit: another run may be at fault, and this one goes on elsewhere.
	if ctx.Err() != nil && c.session.IsStuck(stuckAfter) {
		c.isRetired.Store(true)
		c.server.Retire()
	}
	return c.outcomeOf(result)
}

// checkValues returns the values of an invoke or a tool, if a stranger may give them.
func (c *child) checkValues(ctx context.Context) (*value.Object, *outcome) {
	from := c.job.Start
	offered, err := c.offer(ctx, from.Label, from.Mode == calling)
	if err != nil {
		return nil, failedWith(err)
	}
	values, err := decodeValues(from.Values)
	if err == nil {
		err = c.accept(ctx, offered, values)
	}
	if err != nil {
		return nil, failedOutcome(http.StatusBadRequest, printable.Cut(apikey.Hide(err.Error()), longestProblem))
	}
	return values, nil
}

func decodeValues(text string) (*value.Object, error) {
	decoded, err := jsontree.Decode(text)
	values, isObject := decoded.(*value.Object)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the values cannot be read: %w", err)
	case decoded == nil:
		return value.NewObject(0), nil
	case !isObject:
		return nil, fmt.Errorf("the values must be a JSON object, not of the type %s", value.TypeName(decoded))
	}
	return values, nil
}

// accept checks a stranger's values, and notes whether the run now holds a password.
func (c *child) accept(ctx context.Context, offered, values *value.Object) error {
	if err := takes.CheckOffered(ctx, offered, values); err != nil {
		return err
	}
	for _, password := range mask.Passwords(values, offered) {
		c.update(func(next *report) { next.Password = next.Password || password != "" })
	}
	return nil
}

func (c *child) outcomeOf(result session.Result) *outcome {
	c.sending.Lock()
	defer c.sending.Unlock()
	switch {
	case result.Reason == runtime.Cancelled:
		end := &outcome{Stopped: true}
		if len(result.Trace) > 0 {
			end.At = " at " + session.Describe(result.Trace[0], filepath.Base)
		}
		return end
	case result.Reason != runtime.Done || c.job.Start.Mode != running && c.output == "":
		return failedOutcome(http.StatusInternalServerError, result.Summary(filepath.Base))
	}
	return &outcome{Output: c.output}
}

func (c *child) emit(e session.Event) {
	switch {
	case e.Kind == session.Wait && c.mustClaim:
		// Two servers may begin one turn, but only one may send a request.
		c.mustClaim = false
		if c.request(context.Background(), methodSave, nil, nil) != nil {
			c.cancel()
		}
	case e.Kind == session.Input:
		c.questions++
		e.Values = e.Wired
		c.inputArguments = e.Inflated().Overlay(value.ObjectOf("schema", e.Schema.Clone()))
	case e.Kind == session.Output && c.job.Start.Mode != running:
		output := value.JSON(e.Inflated())
		c.update(func(*report) { c.output = output })
	case c.questions < c.job.From: // An earlier turn has shown it.
	case e.Kind == session.Output:
		c.tell(outputEvent, eventData(e.Place, "output", "outputs", e.Inflated()))
	case e.Kind != session.Delta || !c.wants.Deltas:
	case e.Delta.Step == component.Grown:
		c.tell(deltaEvent, value.JSON(deltaData(e)))
	case e.Delta.Step == component.Withdrawn:
		c.tell(deltaEvent, value.JSON(deltaData(e).Overlay(value.ObjectOf("reset", true))))
	}
}

func deltaData(e session.Event) *value.Object {
	return value.ObjectOf("node", value.ObjectOf("id", e.ID(), "type", e.Node.Type), "text", e.Delta.Text)
}

func eventData(at runtime.Place, nodeType, key string, values *value.Object) string {
	path := make([]value.Value, len(at.Path))
	for i, id := range at.Path {
		path[i] = id
	}
	node := value.ObjectOf("id", at.ID(), "type", nodeType)
	return value.JSON(value.ObjectOf("node", node, key, values, "path", path, "timestamp", float64(time.Now().UnixMilli())))
}

func (c *child) noteProgress(_ context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
	if c.wants.Progress && c.questions >= c.job.From && visit.IsWritten() && time.Since(c.lastProgress) >= progressInterval {
		c.lastProgress = time.Now()
		c.tell(progressEvent, "At node "+session.Titled(visit.Place))
	}
	return next()
}
