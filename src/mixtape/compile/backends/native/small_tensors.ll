; The functions of core/small.py, as built-in functions of Python. They reach tensors through DLPack's exchange API.

%Tensor = type {ptr, i64, i32, i32, ptr, ptr, i64}  ; data, device, axes, type, shape, strides, offset
%Managed = type {i64, ptr, ptr, i64, %Tensor}  ; version, context, deleter, flags
%Method = type {ptr, ptr, i32, ptr}

@mixtape.None = external global i8
@mixtape.Tensor = external global i8
@mixtape.kernels = external global i8  ; a dict of addresses
@mixtape.is_tracing = external global i8
@mixtape.dispatch_modes = external global i8
@mixtape.function_modes = external global i8
@mixtape.increment_version = external global i8
declare i32 @mixtape.view(ptr, ptr)
declare i32 @mixtape.adopt(ptr, ptr)

declare void @Py_IncRef(ptr)
declare void @Py_DecRef(ptr)
declare void @PyErr_Clear()
declare ptr @PyDict_GetItem(ptr, ptr)
declare double @PyFloat_AsDouble(ptr)
declare i64 @PyLong_AsSsize_t(ptr)
declare ptr @PyMem_RawMalloc(i64)
declare void @PyMem_RawFree(ptr)
declare ptr @PyObject_CallNoArgs(ptr)
declare ptr @PyObject_CallOneArg(ptr, ptr)
declare i32 @PyObject_IsTrue(ptr)
declare ptr @PyObject_Type(ptr)
declare ptr @PyTuple_GetItem(ptr, i64)
declare ptr @PyTuple_Pack(i64, ...)
declare i64 @PyTuple_Size(ptr)

@compute.name = private constant [8 x i8] c"compute\00"
@update.name = private constant [7 x i8] c"update\00"
@filled.name = private constant [7 x i8] c"filled\00"
@methods = global [3 x %Method] [  ; 128 is METH_FASTCALL
  %Method {ptr @compute.name, ptr @compute, i32 128, ptr null},
  %Method {ptr @update.name, ptr @update, i32 128, ptr null},
  %Method {ptr @filled.name, ptr @filled, i32 128, ptr null}
]
; Of a kernel whose operands are the bases: the result, and two inputs.
@row = private constant [8 x i64] [i64 0, i64 0, i64 0, i64 0, i64 1, i64 0, i64 2, i64 0]

define ptr @method(i64 %number) {
  %found = getelementptr %Method, ptr @methods, i64 %number
  ret ptr %found
}

define internal ptr @declined() {
  call void @PyErr_Clear()
  call void @Py_IncRef(ptr @mixtape.None)
  ret ptr @mixtape.None
}

define internal i32 @ask(ptr %function) {
  %answer = call ptr @PyObject_CallNoArgs(ptr %function)
  %truth = call i32 @PyObject_IsTrue(ptr %answer)
  call void @Py_DecRef(ptr %answer)
  ret i32 %truth
}

; Whether nothing follows PyTorch's calls, and would miss this one.
define internal i1 @is_unwatched() {
  %traces = call i32 @ask(ptr @mixtape.is_tracing)
  %dispatch = call i32 @ask(ptr @mixtape.dispatch_modes)
  %functions = call i32 @ask(ptr @mixtape.function_modes)
  %modes = or i32 %dispatch, %functions
  %any = or i32 %traces, %modes
  %none = icmp eq i32 %any, 0
  ret i1 %none
}

; Count the elements of a shape, or give 0 if there are too many. Also write a contiguous tensor's strides.
define internal i64 @measure(i32 %axes, ptr %shape, ptr %strides) {
entry:
  %fits = icmp ule i32 %axes, $most_axes
  br i1 %fits, label %next, label %refuse
next:
  %left = phi i32 [%axes, %entry], [%axis, %multiply]
  %count = phi i64 [1, %entry], [%product, %multiply]
  %ends = icmp eq i32 %left, 0
  br i1 %ends, label %done, label %multiply
multiply:
  %axis = sub i32 %left, 1
  %size.at = getelementptr i64, ptr %shape, i32 %axis
  %stride.at = getelementptr i64, ptr %strides, i32 %axis
  %size = load i64, ptr %size.at
  store i64 %count, ptr %stride.at
  %product = mul i64 %count, %size
  %larger = call i64 @llvm.umax.i64(i64 %size, i64 %product)
  %is_small = icmp ule i64 %larger, $most_elements
  br i1 %is_small, label %next, label %refuse
done:
  ret i64 %count
refuse:
  ret i64 0
}

; Whether two lists of sizes or strides agree, but for the axes where `ignored` has the size `at`.
define internal i1 @agree(i32 %axes, ptr %first, ptr %second, ptr %ignored, i64 %at) {
entry:
  br label %next
next:
  %axis = phi i32 [0, %entry], [%following, %compare]
  %ends = icmp eq i32 %axis, %axes
  br i1 %ends, label %done, label %compare
compare:
  %a.at = getelementptr i64, ptr %first, i32 %axis
  %b.at = getelementptr i64, ptr %second, i32 %axis
  %size.at = getelementptr i64, ptr %ignored, i32 %axis
  %a = load i64, ptr %a.at
  %b = load i64, ptr %b.at
  %size = load i64, ptr %size.at
  %is_same = icmp eq i64 %a, %b
  %is_ignored = icmp eq i64 %size, %at
  %passes = or i1 %is_same, %is_ignored
  %following = add i32 %axis, 1
  br i1 %passes, label %next, label %done
done:
  ret i1 %ends
}

; Give an operand's data, number of elements, axes and shape. The number is 0 unless the operand suits.
%Operand = type {ptr, i64, i32, ptr}
define internal %Operand @operand(ptr %object) {
  %view = alloca %Tensor
  %wanted = alloca [$most_axes x i64]
  %kind = call ptr @PyObject_Type(ptr %object)
  call void @Py_DecRef(ptr %kind)
  %is_tensor = icmp eq ptr %kind, @mixtape.Tensor
  br i1 %is_tensor, label %look, label %refuse
look:
  %status = call i32 @mixtape.view(ptr %object, ptr %view)
  %is_seen = icmp eq i32 %status, 0
  br i1 %is_seen, label %check, label %refuse
check:
  %tensor = load %Tensor, ptr %view
  %start = extractvalue %Tensor %tensor, 0
  %place = extractvalue %Tensor %tensor, 1
  %axes = extractvalue %Tensor %tensor, 2
  %type = extractvalue %Tensor %tensor, 3
  %shape = extractvalue %Tensor %tensor, 4
  %strides = extractvalue %Tensor %tensor, 5
  %offset = extractvalue %Tensor %tensor, 6
  %device = trunc i64 %place to i32
  %has_data = icmp ne ptr %start, null
  %is_cpu = icmp eq i32 %device, $cpu
  %is_float = icmp eq i32 %type, $float32
  %is_here = and i1 %has_data, %is_cpu
  %is_plain = and i1 %is_here, %is_float
  %count = call i64 @measure(i32 %axes, ptr %shape, ptr %wanted)
  %is_small = icmp ne i64 %count, 0
  %may_suit = and i1 %is_plain, %is_small
  br i1 %may_suit, label %order, label %refuse
order:
  %is_contiguous = call i1 @agree(i32 %axes, ptr %strides, ptr %wanted, ptr %shape, i64 1)
  br i1 %is_contiguous, label %done, label %refuse
done:
  %data = getelementptr i8, ptr %start, i64 %offset
  %one = insertvalue %Operand poison, ptr %data, 0
  %two = insertvalue %Operand %one, i64 %count, 1
  %three = insertvalue %Operand %two, i32 %axes, 2
  %all = insertvalue %Operand %three, ptr %shape, 3
  ret %Operand %all
refuse:
  ret %Operand zeroinitializer
}

define internal void @launch(ptr %kernel, i64 %count, ptr %result, ptr %lhs, ptr %rhs) {
  %bases = alloca [3 x ptr]
  %one = insertvalue [3 x ptr] poison, ptr %result, 0
  %two = insertvalue [3 x ptr] %one, ptr %lhs, 1
  %all = insertvalue [3 x ptr] %two, ptr %rhs, 2
  store [3 x ptr] %all, ptr %bases
  call i64 %kernel(ptr %bases, ptr @row, i64 0, i64 %count)
  ret void
}

; Make a tensor of a kernel's result. One allocation has its description and its data, which is aligned to 64 bytes.
define internal ptr @make(ptr %kernel, i64 %count, i32 %axes, ptr %shape, ptr %lhs, ptr %rhs) {
  %strides = alloca [$most_axes x i64]
  %object = alloca ptr
  %bytes = mul i64 %count, 4
  %size = add i64 %bytes, 144
  %managed = call ptr @PyMem_RawMalloc(i64 %size)
  %has_failed = icmp eq ptr %managed, null
  br i1 %has_failed, label %decline, label %fill
fill:
  %end = getelementptr i8, ptr %managed, i64 143
  %data = call ptr @llvm.ptrmask.p0.i64(ptr %end, i64 -64)
  call void @launch(ptr %kernel, i64 %count, ptr %data, ptr %lhs, ptr %rhs)
  call i64 @measure(i32 %axes, ptr %shape, ptr %strides)
  %one = insertvalue %Managed {
    i64 1, ptr null, ptr @PyMem_RawFree, i64 0, %Tensor {ptr null, i64 $cpu, i32 0, i32 $float32, ptr null, ptr null, i64 0}
  }, ptr %data, 4, 0
  %two = insertvalue %Managed %one, i32 %axes, 4, 2
  %three = insertvalue %Managed %two, ptr %shape, 4, 4  ; PyTorch copies the shape and strides at once
  %all = insertvalue %Managed %three, ptr %strides, 4, 5
  store %Managed %all, ptr %managed
  store ptr null, ptr %object
  call i32 @mixtape.adopt(ptr %managed, ptr %object)
  %result = load ptr, ptr %object
  ret ptr %result
decline:
  %none = call ptr @declined()
  ret ptr %none
}

define internal ptr @apply(ptr %arguments, i64 %given, i1 %in_place) {
entry:
  %spread = alloca [$most_elements x float]
  %is_whole = icmp eq i64 %given, 3
  br i1 %is_whole, label %find, label %decline
find:
  %all = load [3 x ptr], ptr %arguments
  %name = extractvalue [3 x ptr] %all, 0
  %first = extractvalue [3 x ptr] %all, 1
  %second = extractvalue [3 x ptr] %all, 2
  %address = call ptr @PyDict_GetItem(ptr @mixtape.kernels, ptr %name)
  %is_known = icmp ne ptr %address, null
  br i1 %is_known, label %left, label %decline
left:
  %a = call %Operand @operand(ptr %first)
  %a.count = extractvalue %Operand %a, 1
  %a.suits = icmp ne i64 %a.count, 0
  br i1 %a.suits, label %choose, label %decline
choose:
  %is_twice = icmp eq ptr %first, %second
  br i1 %is_twice, label %both, label %right
right:
  %other = call %Operand @operand(ptr %second)
  br label %both
both:
  %b = phi %Operand [%a, %choose], [%other, %right]
  %b.count = extractvalue %Operand %b, 1
  %b.suits = icmp ne i64 %b.count, 0
  br i1 %b.suits, label %guard, label %decline
guard:
  %is_unwatched = call i1 @is_unwatched()
  br i1 %is_unwatched, label %shapes, label %decline
shapes:
  %a.data = extractvalue %Operand %a, 0
  %a.axes = extractvalue %Operand %a, 2
  %a.shape = extractvalue %Operand %a, 3
  %b.data = extractvalue %Operand %b, 0
  %b.axes = extractvalue %Operand %b, 2
  %b.shape = extractvalue %Operand %b, 3
  %b.is_wider = icmp ugt i32 %b.axes, %a.axes
  %count = select i1 %b.is_wider, i64 %b.count, i64 %a.count
  %axes = select i1 %b.is_wider, i32 %b.axes, i32 %a.axes
  %shape = select i1 %b.is_wider, ptr %b.shape, ptr %a.shape
  %are_level = icmp eq i32 %a.axes, %b.axes
  br i1 %are_level, label %level, label %uneven
level:
  %are_alike = call i1 @agree(i32 %axes, ptr %a.shape, ptr %b.shape, ptr %a.shape, i64 0)
  br i1 %are_alike, label %run, label %decline
uneven:
  %fewer = select i1 %b.is_wider, i32 %a.axes, i32 %b.axes
  %is_array = icmp ne i32 %fewer, 0
  %would_grow = and i1 %b.is_wider, %in_place
  %is_unfit = or i1 %is_array, %would_grow
  br i1 %is_unfit, label %decline, label %scalar
scalar:
  %number = select i1 %b.is_wider, ptr %a.data, ptr %b.data
  call void @launch(ptr @fill, i64 %count, ptr %spread, ptr %number, ptr %number)
  %a.spread = select i1 %b.is_wider, ptr %spread, ptr %a.data
  %b.spread = select i1 %b.is_wider, ptr %b.data, ptr %spread
  br label %run
run:
  %lhs = phi ptr [%a.data, %level], [%a.spread, %scalar]
  %rhs = phi ptr [%b.data, %level], [%b.spread, %scalar]
  %word = call i64 @PyLong_AsSsize_t(ptr %address)
  %kernel = inttoptr i64 %word to ptr
  br i1 %in_place, label %overlap, label %fresh
fresh:
  %result = call ptr @make(ptr %kernel, i64 %count, i32 %axes, ptr %shape, ptr %lhs, ptr %rhs)
  ret ptr %result
overlap:
  %lhs.end = getelementptr float, ptr %lhs, i64 %count
  %rhs.end = getelementptr float, ptr %rhs, i64 %count
  %is_before = icmp ule ptr %lhs.end, %rhs
  %is_after = icmp ule ptr %rhs.end, %lhs
  %are_apart = or i1 %is_before, %is_after
  br i1 %are_apart, label %write, label %decline
write:
  call void @launch(ptr %kernel, i64 %count, ptr %lhs, ptr %lhs, ptr %rhs)
  %written = call ptr (i64, ...) @PyTuple_Pack(i64 1, ptr %first)
  %answer = call ptr @PyObject_CallOneArg(ptr @mixtape.increment_version, ptr %written)
  call void @Py_DecRef(ptr %written)
  call void @Py_DecRef(ptr %answer)
  call void @Py_IncRef(ptr %first)
  ret ptr %first
decline:
  %none = call ptr @declined()
  ret ptr %none
}

define internal ptr @compute(ptr %self, ptr %arguments, i64 %given) {
  %result = call ptr @apply(ptr %arguments, i64 %given, i1 false)
  ret ptr %result
}

define internal ptr @update(ptr %self, ptr %arguments, i64 %given) {
  %result = call ptr @apply(ptr %arguments, i64 %given, i1 true)
  ret ptr %result
}

define internal ptr @filled(ptr %self, ptr %arguments, i64 %given) {
entry:
  %shape = alloca [$most_axes x i64]
  %strides = alloca [$most_axes x i64]
  %number = alloca float
  %is_whole = icmp eq i64 %given, 2
  br i1 %is_whole, label %start, label %decline
start:
  %all = load [2 x ptr], ptr %arguments
  %sizes = extractvalue [2 x ptr] %all, 0
  %value = extractvalue [2 x ptr] %all, 1
  %length = call i64 @PyTuple_Size(ptr %sizes)  ; a failure gives -1, here and for a size, which is then too large
  %fits = icmp ule i64 %length, $most_axes
  br i1 %fits, label %next, label %decline
next:
  %axis = phi i64 [0, %start], [%following, %read]
  %ends = icmp eq i64 %axis, %length
  br i1 %ends, label %check, label %read
read:
  %item = call ptr @PyTuple_GetItem(ptr %sizes, i64 %axis)
  %size = call i64 @PyLong_AsSsize_t(ptr %item)
  %size.at = getelementptr i64, ptr %shape, i64 %axis
  store i64 %size, ptr %size.at
  %following = add i64 %axis, 1
  br label %next
check:
  %axes = trunc i64 %length to i32
  %count = call i64 @measure(i32 %axes, ptr %shape, ptr %strides)
  %is_small = icmp ne i64 %count, 0
  br i1 %is_small, label %guard, label %decline
guard:
  %is_unwatched = call i1 @is_unwatched()
  br i1 %is_unwatched, label %fill, label %decline
fill:
  %wide = call double @PyFloat_AsDouble(ptr %value)
  %narrow = fptrunc double %wide to float
  store float %narrow, ptr %number
  %result = call ptr @make(ptr @fill, i64 %count, i32 %axes, ptr %shape, ptr %number, ptr %number)
  ret ptr %result
decline:
  %none = call ptr @declined()
  ret ptr %none
}

declare i64 @llvm.umax.i64(i64, i64)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
