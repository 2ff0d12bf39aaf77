package store

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/puddle/v2"
)

const (
	// lingerTime is about how long a finished read may keep its snapshot.
	lingerTime = 50 * time.Millisecond
	// farewellTime is how long ending a transaction or a connection may take.
	farewellTime = 2 * time.Second
)

// postgresPool takes a connection back with its read still open, which pgxpool refuses. The next use
// ends that read in its own first round trip, so a busy server spends none on it.
type postgresPool struct {
	*puddle.Pool[*pgx.Conn]
	sweepIsDue atomic.Bool
}

type pooledConn = puddle.Resource[*pgx.Conn]

func newPostgresPool(config *pgx.ConnConfig, settings string, size int32) *postgresPool {
	connect := func(ctx context.Context) (*pgx.Conn, error) {
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return nil, err
		}
		if _, err := conn.Exec(ctx, settings); err != nil {
			disconnect(conn)
			return nil, err
		}
		return conn, nil
	}
	pool, _ := puddle.NewPool(&puddle.Config[*pgx.Conn]{Constructor: connect, Destructor: disconnect, MaxSize: size}) // fails only for a size below 1
	return &postgresPool{Pool: pool}
}

func disconnect(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	_ = conn.Close(ctx) // the socket is closed in any case
}

func isInTransaction(conn *pooledConn) bool { return conn.Value().PgConn().TxStatus() != 'I' }

// leaveOpen takes back a connection whose read has finished.
func (p *postgresPool) leaveOpen(conn *pooledConn) {
	conn.Release()
	if p.sweepIsDue.CompareAndSwap(false, true) {
		time.AfterFunc(lingerTime, p.sweep)
	}
}

// sweep ends the reads that no next use has, since they would hold up vacuuming and migrations.
func (p *postgresPool) sweep() {
	p.sweepIsDue.Store(false)
	for _, conn := range p.AcquireAllIdle() {
		if isInTransaction(conn) {
			go endAndRelease(conn, "COMMIT")
		} else {
			conn.ReleaseUnused()
		}
	}
}

// endAndRelease gives a connection back with no transaction open, or else closes it.
func endAndRelease(conn *pooledConn, ending string) {
	usable := !conn.Value().IsClosed() && !conn.Value().PgConn().IsBusy()
	if usable && isInTransaction(conn) {
		ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
		defer cancel()
		_, err := conn.Value().Exec(ctx, ending)
		usable = err == nil
	}
	if usable {
		conn.Release()
	} else {
		conn.Destroy()
	}
}
