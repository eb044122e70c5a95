; What walks a table of rows, and the rows that are no kernels.
;
; A row starts with a function's address and its number of tasks. Every such function takes
; (bases, row, first task, last task), and returns how many words on the next row is, or 0 to stop.
; bases[0] is 1 until the table's end is reached, and 3 once a kernel has failed.
; bases[1] is the team of threads or null, and bases[2] the profiler's clocks.

define internal i64 @word(ptr %words, i64 %at) {
  %place = getelementptr i64, ptr %words, i64 %at
  %value = load i64, ptr %place
  ret i64 %value
}

define internal void @set(ptr %words, i64 %at, i64 %value) {
  %place = getelementptr i64, ptr %words, i64 %at
  store i64 %value, ptr %place
  ret void
}

; The address that a base and an offset at row[at] name.
define internal ptr @operand(ptr %bases, ptr %row, i64 %at) {
  %base = call i64 @word(ptr %row, i64 %at)
  %next = add i64 %at, 1
  %offset = call i64 @word(ptr %row, i64 %next)
  %start = call i64 @word(ptr %bases, i64 %base)
  %sum = add i64 %start, %offset
  %address = inttoptr i64 %sum to ptr
  ret ptr %address
}

define void @run(ptr %bases, ptr %table) {
entry:
  br label %next
next:
  %row = phi ptr [%table, %entry], [%following, %next]
  %function = load ptr, ptr %row
  %second = getelementptr i64, ptr %row, i64 1
  %tasks = load i64, ptr %second
  %length = call i64 %function(ptr %bases, ptr %row, i64 0, i64 %tasks)
  %following = getelementptr i64, ptr %row, i64 %length
  %stops = icmp eq i64 %length, 0
  br i1 %stops, label %done, label %next
done:
  ret void
}

define i64 @finish(ptr %bases, ptr %row, i64 %first, i64 %last) {
  store i64 0, ptr %bases
  ret i64 0
}

; The tasks' word holds the distance.
define i64 @jump(ptr %bases, ptr %row, i64 %first, i64 %distance) {
  ret i64 %distance
}

; [distance, condition]
define i64 @jump_unless(ptr %bases, ptr %row, i64 %first, i64 %distance) {
  %place = call ptr @operand(ptr %bases, ptr %row, i64 2)
  %condition = load i8, ptr %place
  %fails = icmp eq i8 %condition, 0
  %length = select i1 %fails, i64 %distance, i64 4
  ret i64 %length
}

; A loop has two of the bases: the rounds that are left, and the round at hand.
; [counter, count, start, skipped, most, direction]
define i64 @enter_loop(ptr %bases, ptr %row, i64 %first, i64 %counter) {
  %count_place = call ptr @operand(ptr %bases, ptr %row, i64 2)
  %start_place = call ptr @operand(ptr %bases, ptr %row, i64 4)
  %count = load i64, ptr %count_place
  %start = load i64, ptr %start_place
  %skipped = call i64 @word(ptr %row, i64 6)
  %most = call i64 @word(ptr %row, i64 7)
  %direction = call i64 @word(ptr %row, i64 8)
  %wanted = sub i64 %count, %skipped
  %left = call i64 @llvm.smin.i64(i64 %wanted, i64 %most)
  %backwards = icmp slt i64 %direction, 0
  %before = select i1 %backwards, i64 %wanted, i64 -1
  %round = add i64 %start, %before
  %beside = add i64 %counter, 1
  call void @set(ptr %bases, i64 %counter, i64 %left)
  call void @set(ptr %bases, i64 %beside, i64 %round)
  ret i64 9
}

; [distance to the loop's end, counter, direction, a row that lets Python handle signals]
define i64 @next_round(ptr %bases, ptr %row, i64 %first, i64 %distance) {
  %counter = call i64 @word(ptr %row, i64 2)
  %direction = call i64 @word(ptr %row, i64 3)
  %beside = add i64 %counter, 1
  %left = call i64 @word(ptr %bases, i64 %counter)
  %round = call i64 @word(ptr %bases, i64 %beside)
  %fewer = sub i64 %left, 1
  %onward = add i64 %round, %direction
  call void @set(ptr %bases, i64 %counter, i64 %fewer)
  call void @set(ptr %bases, i64 %beside, i64 %onward)
  %low = and i64 %onward, 1023
  %listens = icmp eq i64 %low, 1023
  %into = select i1 %listens, i64 4, i64 7
  %ends = icmp sle i64 %left, 0
  %length = select i1 %ends, i64 %distance, i64 %into
  ret i64 %length
}

; [base to set, the first round's address, round, stride]
define i64 @window(ptr %bases, ptr %row, i64 %first, i64 %base) {
  %start = call ptr @operand(ptr %bases, ptr %row, i64 2)
  %counter = call i64 @word(ptr %row, i64 4)
  %stride = call i64 @word(ptr %row, i64 5)
  %round = call i64 @word(ptr %bases, i64 %counter)
  %offset = mul i64 %round, %stride
  %place = getelementptr i8, ptr %start, i64 %offset
  %address = ptrtoint ptr %place to i64
  call void @set(ptr %bases, i64 %base, i64 %address)
  ret i64 6
}

; [number of the call, the base that holds Python's function], which sets bases[0] to 2 if it succeeds.
define i64 @host(ptr %bases, ptr %row, i64 %first, i64 %number) {
  %base = call i64 @word(ptr %row, i64 2)
  %function = call ptr @pointer(ptr %bases, i64 %base)
  call void %function(i64 %number)
  %state = load i64, ptr %bases
  store i64 1, ptr %bases
  %succeeded = icmp eq i64 %state, 2
  %length = select i1 %succeeded, i64 3, i64 0
  ret i64 %length
}

define internal i64 @now() {
  %time = alloca [2 x i64]
  call i32 @timespec_get(ptr %time, i32 1)
  %seconds = call i64 @word(ptr %time, i64 0)
  %part = call i64 @word(ptr %time, i64 1)
  %whole = mul i64 %seconds, 1000000000
  %nanoseconds = and i64 %part, 4294967295
  %now = add i64 %whole, %nanoseconds
  ret i64 %now
}

; [the clock to which the time since the last tick is added]. The first clock holds the time of that tick.
define i64 @tick(ptr %bases, ptr %row, i64 %first, i64 %clock) {
  %now = call i64 @now()
  %address = call i64 @word(ptr %bases, i64 2)
  %clocks = inttoptr i64 %address to ptr
  %before = load i64, ptr %clocks
  %passed = sub i64 %now, %before
  %total = call i64 @word(ptr %clocks, i64 %clock)
  %sum = add i64 %total, %passed
  call void @set(ptr %clocks, i64 %clock, i64 %sum)
  store i64 %now, ptr %clocks
  ret i64 2
}

define internal ptr @pointer(ptr %words, i64 %at) {
  %word = call i64 @word(ptr %words, i64 %at)
  %pointer = inttoptr i64 %word to ptr
  ret ptr %pointer
}

; [number of bands, length of this row with those of its kernels, which follow]. Each kernel's tasks are the bands.
define i64 @in_bands(ptr %bases, ptr %row, i64 %first, i64 %last) {
entry:
  %length = call i64 @word(ptr %row, i64 2)
  br label %next_band
next_band:
  %band = phi i64 [%first, %entry], [%following, %next_kernel]
  %following = add i64 %band, 1
  %is_due = icmp slt i64 %band, %last
  br i1 %is_due, label %next_kernel, label %done
next_kernel:
  %at = phi i64 [3, %next_band], [%onward, %next_kernel]
  %kernel = getelementptr i64, ptr %row, i64 %at
  %function = load ptr, ptr %kernel
  %words = call i64 %function(ptr %bases, ptr %kernel, i64 %band, i64 %following)
  %onward = add i64 %at, %words
  %has_more = icmp slt i64 %onward, %length
  br i1 %has_more, label %next_kernel, label %next_band
done:
  ret i64 %length
}

; One thread's part of a kernel. The job is: bases, row, when the first thread had ended, and the counters.
; The tasks are cut into a range for each of up to 16 threads, with a counter, on a line of its own, of those taken.
; A thread takes an eighth of its range at a time, and then helps with the others, as cores are seldom equally fast.
define internal void @take_share(ptr %job) {
entry:
  %bases = call ptr @pointer(ptr %job, i64 0)
  %row = call ptr @pointer(ptr %job, i64 1)
  %counters = call ptr @pointer(ptr %job, i64 3)
  %team = call ptr @pointer(ptr %bases, i64 1)
  %get_number = call ptr @pointer(ptr %team, i64 1)
  %get_count = call ptr @pointer(ptr %team, i64 2)
  %short_number = call i32 %get_number()
  %short_count = call i32 %get_count()
  %number = zext i32 %short_number to i64
  %count = zext i32 %short_count to i64
  %ranges = call i64 @llvm.smin.i64(i64 %count, i64 16)
  %tasks = call i64 @word(ptr %row, i64 1)
  %function = load ptr, ptr %row
  %pieces = mul i64 %count, 8
  %below = udiv i64 %tasks, %pieces
  %piece = call i64 @llvm.smax.i64(i64 %below, i64 1)
  br label %next_range
next_range:
  %visited = phi i64 [0, %entry], [%following, %range_done]
  %turn = add i64 %number, %visited
  %range = urem i64 %turn, %ranges
  %before = mul i64 %tasks, %range
  %through = add i64 %before, %tasks
  %start = udiv i64 %before, %ranges
  %stop = udiv i64 %through, %ranges
  %counter = getelementptr [8 x i64], ptr %counters, i64 %range
  br label %take
take:
  %taken = atomicrmw add ptr %counter, i64 %piece monotonic
  %first = add i64 %start, %taken
  %is_left = icmp slt i64 %first, %stop
  br i1 %is_left, label %work, label %range_done
work:
  %end = add i64 %first, %piece
  %last = call i64 @llvm.smin.i64(i64 %end, i64 %stop)
  call i64 %function(ptr %bases, ptr %row, i64 %first, i64 %last)
  br label %take
range_done:
  %following = add i64 %visited, 1
  %has_more = icmp slt i64 %following, %ranges
  br i1 %has_more, label %next_range, label %ended
ended:
  %leads = icmp eq i64 %number, 0
  br i1 %leads, label %note, label %done
note:
  %now = call i64 @now()
  call void @set(ptr %job, i64 2, i64 %now)
  br label %done
done:
  ret void
}

; [length of the kernel's row, which follows]. Each element is computed alike, however many threads there are.
; If a thread is more than a millisecond late, and soon again, its core is busy. Nothing is then shared out for a
; multiple of that time, which grows to 32 as it keeps happening.
define i64 @share_out(ptr %bases, ptr %row, i64 %first, i64 %length) {
entry:
  %job = alloca [4 x ptr]
  %counters = alloca [16 x [8 x i64]], align 64
  %team = call ptr @pointer(ptr %bases, i64 1)
  %is_absent = icmp eq ptr %team, null
  br i1 %is_absent, label %alone, label %ask
ask:
  %start = call i64 @now()
  %until = call i64 @word(ptr %team, i64 3)
  %is_busy = icmp slt i64 %start, %until
  br i1 %is_busy, label %alone, label %together
alone:
  ret i64 2
together:
  %kernel = getelementptr i64, ptr %row, i64 2
  %second = getelementptr ptr, ptr %job, i64 1
  store ptr %bases, ptr %job
  store ptr %kernel, ptr %second
  %fourth = getelementptr ptr, ptr %job, i64 3
  store ptr %counters, ptr %fourth
  call void @llvm.memset.p0.i64(ptr %counters, i8 0, i64 1024, i1 false)
  %parallel = load ptr, ptr %team
  call void %parallel(ptr @take_share, ptr %job, i32 0, i32 0)
  %end = call i64 @now()
  %ready = call i64 @word(ptr %job, i64 2)
  %own = sub i64 %ready, %start
  %wait = sub i64 %end, %ready
  %lost = sub i64 %wait, %own
  %was_late = icmp sgt i64 %lost, 1000000
  br i1 %was_late, label %rest, label %done
rest:
  %bounded = call i64 @llvm.smin.i64(i64 %lost, i64 20000000)
  %calm = sub i64 %start, %until
  %is_first = icmp sgt i64 %calm, 200000000
  %before = call i64 @word(ptr %team, i64 4)
  %doubled = mul i64 %before, 2
  %grown = add i64 %doubled, 2
  %most = call i64 @llvm.smin.i64(i64 %grown, i64 32)
  %multiple = select i1 %is_first, i64 0, i64 %most
  call void @set(ptr %team, i64 4, i64 %multiple)
  %pause = mul i64 %bounded, %multiple
  %later = add i64 %end, %pause
  call void @set(ptr %team, i64 3, i64 %later)
  br label %done
done:
  %whole = add i64 %length, 2
  %state = load i64, ptr %bases
  %has_failed = icmp eq i64 %state, 3
  %onward = select i1 %has_failed, i64 0, i64 %whole
  ret i64 %onward
}

declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @timespec_get(ptr, i32)
