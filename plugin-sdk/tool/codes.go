package tool

// The core's error codes. A plugin may return these as well as its own.
var (
	BadArgument           = Code{"BAD_ARGUMENT", 400, false, "Correct the arguments and call again."}
	AbsolutePathRequired  = Code{"ABSOLUTE_PATH_REQUIRED", 400, false, "Pass an absolute path."}
	FileNotFound          = Code{"FILE_NOT_FOUND", 404, false, "Check the path, and build the app if it is an output."}
	FileExists            = Code{"FILE_EXISTS", 409, false, "Choose another path; the file there was left as it is."}
	NotRunning            = Code{"NOT_RUNNING", 409, false, "Start a session with electron_launch, electron_attach or electron_inject."}
	AlreadyRunning        = Code{"ALREADY_RUNNING", 409, false, "Stop the running session, or pass allowMultiple."}
	LaunchTimeout         = Code{"LAUNCH_TIMEOUT", 408, true, "Check that the app opens a window, or raise timeoutMs."}
	LaunchFailed          = Code{"LAUNCH_FAILED", 500, false, "Fix the cause named in the error and launch again."}
	FusesBlockLaunch      = Code{"FUSES_BLOCK_LAUNCH", 409, false, "Launch the packaged app by executablePath alone, or use a development Electron."}
	SingleInstanceLock    = Code{"SINGLE_INSTANCE_LOCK", 409, false, "Quit the other instance, or launch with a private profile."}
	AppExited             = Code{"APP_EXITED", 410, false, "Read electron_console_logs, then restart or launch again."}
	RendererCrashed       = Code{"RENDERER_CRASHED", 503, true, "Reload the window with electron_window."}
	AppUnresponsive       = Code{"APP_UNRESPONSIVE", 408, true, "Try again later, or restart the app."}
	DialogOpen            = Code{"DIALOG_OPEN", 409, false, "Answer it with electron_dialog_answer."}
	MenuItemNotFound      = Code{"MENU_ITEM_NOT_FOUND", 404, false, "Use one of details.available."}
	RefNotFound           = Code{"REF_NOT_FOUND", 404, false, "Take a new snapshot and use a ref from it."}
	SelectorNoMatch       = Code{"SELECTOR_NO_MATCH", 404, false, "Take a snapshot to see what is there."}
	AmbiguousTarget       = Code{"AMBIGUOUS_TARGET", 409, false, "Use one of similar_refs, or narrow the selector."}
	ElementNotVisible     = Code{"ELEMENT_NOT_VISIBLE", 409, true, "Reveal the element, or close what covers it."}
	ElementDisabled       = Code{"ELEMENT_DISABLED", 409, false, "Do what enables it first."}
	TypeNoEffect          = Code{"TYPE_NO_EFFECT", 422, false, "Check that the target takes text; for code editors use electron_type_into_editor."}
	SurfaceNotFound       = Code{"SURFACE_NOT_FOUND", 404, false, "Use an id from electron_surfaces_list."}
	SurfaceClosed         = Code{"SURFACE_CLOSED", 409, false, "Check which window is selected now, or choose another."}
	SurfaceUnsupported    = Code{"SURFACE_UNSUPPORTED", 501, false, "Choose another surface from electron_surfaces_list."}
	WaitTimeout           = Code{"WAIT_TIMEOUT", 408, true, "Take a snapshot to see the state, or raise timeoutMs."}
	ExpectationFailed     = Code{"EXPECTATION_FAILED", 417, true, "Compare details.expected with details.actual."}
	OperationTimeout      = Code{"OPERATION_TIMEOUT", 408, true, "Ask for less at once, or raise --operation-timeout-ms."}
	TransportUnsupported  = Code{"TRANSPORT_UNSUPPORTED", 501, false, "See the session's capabilities in electron_info."}
	NotImplemented        = Code{"NOT_IMPLEMENTED", 501, false, "Use another tool for this session."}
	CDPDisconnected       = Code{"CDP_DISCONNECTED", 503, true, "Check that the app runs with its debugging port open, then attach again."}
	CDPTimeout            = Code{"CDP_TIMEOUT", 408, true, "Check that the app is responsive, then try again."}
	InjectFailed          = Code{"INJECT_FAILED", 500, true, "Check that pid is the main process of an Electron app."}
	EvalBlockedKeyword    = Code{"EVAL_BLOCKED_KEYWORD", 400, false, "Rewrite the code without details.keyword."}
	EvalBlockedConstruct  = Code{"EVAL_BLOCKED_CONSTRUCT", 400, false, "Rewrite the code without details.construct."}
	EvalSyntaxError       = Code{"EVAL_SYNTAX_ERROR", 400, false, "The code is the body of an async function."}
	EvalRuntimeError      = Code{"EVAL_RUNTIME_ERROR", 500, false, "Fix what the code throws."}
	EvalTimeout           = Code{"EVAL_TIMEOUT", 408, true, "Make sure that the code finishes."}
	CapabilityDenied      = Code{"CAPABILITY_DENIED", 403, false, "The plugin must declare the capability, and eval needs --allow-eval."}
	PluginCrashed         = Code{"PLUGIN_CRASHED", 503, true, "Call again to restart the plugin; the server's log has its output."}
	PluginLoadFailed      = Code{"PLUGIN_LOAD_FAILED", 500, false, "Check the value of --plugin."}
	PluginManifestInvalid = Code{"PLUGIN_MANIFEST_INVALID", 500, false, "Report it to the plugin's author."}
	PluginVersionMismatch = Code{"PLUGIN_VERSION_MISMATCH", 409, false, "Use a version of the plugin made for this server."}
	PluginConfigInvalid   = Code{"PLUGIN_CONFIG_INVALID", 400, false, "Correct --plugin-config."}
	InternalError         = Code{"INTERNAL_ERROR", 500, false, "This is a bug in the server: please report it with the call."}
)

// Codes lists the core's error codes.
func Codes() []Code {
	return []Code{
		BadArgument, AbsolutePathRequired, FileNotFound, FileExists, NotRunning, AlreadyRunning,
		LaunchTimeout, LaunchFailed, FusesBlockLaunch, SingleInstanceLock, AppExited, RendererCrashed,
		AppUnresponsive, DialogOpen, MenuItemNotFound, RefNotFound, SelectorNoMatch, AmbiguousTarget,
		ElementNotVisible, ElementDisabled, TypeNoEffect, SurfaceNotFound, SurfaceClosed, SurfaceUnsupported,
		WaitTimeout, ExpectationFailed, OperationTimeout, TransportUnsupported, NotImplemented, CDPDisconnected,
		CDPTimeout, InjectFailed, EvalBlockedKeyword, EvalBlockedConstruct, EvalSyntaxError, EvalRuntimeError,
		EvalTimeout, CapabilityDenied, PluginCrashed, PluginLoadFailed, PluginManifestInvalid, PluginVersionMismatch,
		PluginConfigInvalid, InternalError,
	}
}
