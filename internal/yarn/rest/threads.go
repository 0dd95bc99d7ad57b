package rest

import (
	"hash/crc32"
	"slices"
	"strings"

	"example.com/yarn_exporter.git/internal/redact"
	"example.com/yarn_exporter.git/internal/yarn"
)

// maxStackBytes limits how much of one thread's text is read into a yarn.Stack.
const maxStackBytes = 16 << 10

// ThreadsEndpoint asks for a thread dump. The ResourceManager also writes the dump to its log.
func ThreadsEndpoint() Endpoint[*yarn.Threads] {
	return Endpoint[*yarn.Threads]{Path: "/stacks", decodeText: decodeThreads}
}

func decodeThreads(dump string) (*yarn.Threads, error) {
	if !strings.HasPrefix(dump, "Process Thread Dump") {
		return nil, failure(yarn.BadReply, "the reply is not a thread dump: check that /stacks leads to the ResourceManager")
	}
	threads := &yarn.Threads{Sum: crc32.ChecksumIEEE([]byte(dump)), Text: redact.Mask(dump)}
	for text := range strings.SplitSeq(dump, "\nThread ") {
		// The first line of a thread's text has the form "7 (NAME):".
		title, _, _ := strings.Cut(text, "\n")
		_, name, _ := strings.Cut(strings.TrimSuffix(title, "):"), "(")
		thread := yarn.Thread{Name: strings.Clone(validUTF8(name)), Text: strings.Clone(text)}
		addSchedulerStack(threads, thread)
		addAsynchronousThread(threads, thread)
	}
	return threads, nil
}

func runsSchedulerCode(thread yarn.Thread) bool {
	return strings.Contains(thread.Text, ".resourcemanager.scheduler.")
}

// addSchedulerStack adds a thread's stack if the thread belongs to the scheduler or runs its code.
func addSchedulerStack(threads *yarn.Threads, thread yarn.Thread) {
	// The scheduler's event thread is found by its name, because it runs no scheduler code while it is idle. It is listed first.
	hasEventThreadName := containsAny(thread.Name, "SchedulerEventDispatcher", "ResourceManager Event Processor")
	switch {
	case hasEventThreadName && !strings.HasSuffix(thread.Name, "Monitor"):
		threads.Scheduler = slices.Insert(threads.Scheduler, 0, decodeStack(thread.Text))
	case runsSchedulerCode(thread) && !strings.Contains(thread.Text, "ActivitiesManager$"):
		threads.Scheduler = append(threads.Scheduler, decodeStack(thread.Text))
	}
}

// addAsynchronousThread adds a thread if it is one of the Capacity scheduler's proposers or committers.
func addAsynchronousThread(threads *yarn.Threads, thread yarn.Thread) {
	has := func(phrase string) bool { return strings.Contains(thread.Text, phrase) }
	switch {
	case has("$ResourceCommitterService."):
		threads.Committers = append(threads.Committers, thread)
	case has("$AsyncScheduleThread."):
		sleeps := has("Thread.sleep")
		thread.Paused = sleeps && !has("CapacityScheduler.schedule(")
		thread.Resting = sleeps && !thread.Paused && has("State: TIMED_WAITING")
		threads.Proposers = append(threads.Proposers, thread)
	case mayBeAsynchronous(thread):
		threads.Proposers = append(threads.Proposers, thread)
		threads.Committers = append(threads.Committers, thread)
	}
}

// mayBeAsynchronous reports whether a thread could be a proposer or a committer whose own class is not in the dump.
// A dump keeps only the innermost frames of a deep stack, and the thread's class is in the outermost frame.
func mayBeAsynchronous(thread yarn.Thread) bool {
	nameFits := strings.HasPrefix(thread.Name, "Thread-") || strings.HasPrefix(thread.Name, "AsyncCapacitySchedulerThread")
	return nameFits && runsSchedulerCode(thread) && strings.Count(thread.Text, "\n    ") >= yarn.StackDepth
}

func decodeStack(text string) yarn.Stack {
	var stack yarn.Stack
	title, body, _ := strings.Cut(truncate(text, maxStackBytes), "\n")
	title = redact.Mask(strings.TrimSpace(title))
	stack.ID, stack.Name, _ = strings.Cut(strings.TrimSuffix(title, "):"), " (")
	inFrames := false
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		switch {
		case inFrames && line != "":
			withoutModule := line[strings.LastIndexByte(line, '/')+1:]
			stack.Frames = append(stack.Frames, withoutModule)
		case line == "Stack:":
			inFrames = true
		case strings.HasPrefix(line, "State: "):
			stack.State = strings.TrimPrefix(line, "State: ")
		case strings.HasPrefix(line, "Blocked by "):
			stack.State += ", blocked by " + redact.Mask(strings.TrimPrefix(line, "Blocked by "))
		}
	}
	return stack
}
