package serve

import (
	"context"
	"encoding/json"
	"io"
	"sync"
	"sync/atomic"

	"bgltools/runtime/host"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
	"bgltools/runtime/worker"
	"bgltools/schema/value"
)

// ServeWorker does runs for the server that started this process with worker.Flag. The process must exit when it returns.
// Ending ctx with a session.Abort has the server make them again elsewhere. advise is that of session.Options.
func ServeWorker(ctx context.Context, in io.Reader, out io.Writer, advise func(error) string) {
	shared := &library{network: host.NewNetwork(nil), advise: advise}
	worker.Serve(ctx, in, out, func(running context.Context, server *worker.Parent, work *job) *report {
		c := &child{library: shared, server: server, job: work, wants: work.Wants}
		end := c.run(running)
		if ctx.Err() != nil {
			server.Retire()
			end.Lost = end.Status != 0
		}
		return c.lastReport(end)
	})
}

// library is what the runs of one worker share.
type library struct {
	network   *host.Network
	advise    func(error) string
	isRetired atomic.Bool

	deployments memo[string, *deployment]
}

// deployment is a snapshot, with what has been worked out from it.
type deployment struct {
	Snapshot
	grants      Grants
	maxSteps    int
	files       loader.Files
	hideFolders func(message string) string

	boards memo[string, *session.Loaded]
	offers memo[offerKey, *value.Object]
}

type offerKey struct {
	path, label string
	isTool      bool
}

func (l *library) load(server *worker.Parent, version string) (*deployment, error) {
	return l.deployments.get(version, func() (*deployment, error) {
		var given setup
		if err := server.Ask(context.Background(), methodSetup, nil, &given); err != nil {
			return nil, err
		}
		d := &deployment{grants: given.Grants, maxSteps: given.MaxSteps}
		if err := json.Unmarshal([]byte(given.Snapshot), &d.Snapshot); err != nil {
			return nil, err
		}
		d.files, d.hideFolders = loader.Cached(snapshotFiles{texts: d.Texts}), d.folderHider()
		return d, nil
	})
}

func (d *deployment) loadBoard(path string) (*session.Loaded, error) {
	return d.boards.get(path, func() (*session.Loaded, error) {
		return session.Load(session.Source{Files: d.files, Path: path, Config: d.Config, Kits: d.Kits})
	})
}

// memo works out each value once, however many runs ask at once. It keeps no failure.
type memo[K comparable, V any] struct{ known sync.Map }

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	once, found := m.known.Load(key)
	if !found {
		once, _ = m.known.LoadOrStore(key, sync.OnceValues(compute))
	}
	v, err := once.(func() (V, error))()
	if err != nil {
		m.known.Delete(key)
	}
	return v, err
}
