# irace with its defaults, starting from the default configuration. Its runner is an R function,
# so that its own time includes no starting of processes.
suppressMessages(library(irace))
input <- file("stdin", "r")
task <- jsonlite::fromJSON(readLines(input, 1), simplifyVector = FALSE)

listed <- function(choices) paste0('"', choices, '"', collapse = ", ")
declare <- function(p) {
  kind <- switch(p$kind, real = "r", integer = "i", ordinal = "o", "c")
  domain <- if (is.null(p$choices)) sprintf("%.10g, %.10g", p$low, p$high) else listed(p$choices)
  condition <- if (is.null(p$parent)) "" else sprintf("| %s %%in%% c(%s)", p$parent, listed(p$among))
  sprintf('%s "" %s%s (%s) %s', p$name, kind, if (p$log) ",log" else "", domain, condition)
}
parameters <- readParameters(text = paste(sapply(task$parameters, declare), collapse = "\n"))

defaults <- list()
for (p in task$parameters) {
  active <- is.null(p$parent) || isTRUE(defaults[[p$parent]] %in% p$among)
  defaults[[p$name]] <- if (active) p$default else NA
}

as_json <- function(configuration) {
  values <- unlist(configuration[parameters$names])
  paste0("{", paste0('"', names(values), '": "', values, '"', collapse = ", "), "}")
}
runner <- function(experiment, scenario) {
  cat("\ntrial", experiment$instance, experiment$seed, as_json(experiment$configuration), "\n")
  flush(stdout())
  list(cost = as.numeric(readLines(input, 1)))
}
scenario <- list(
  targetRunner = runner, instances = seq_len(task$instances) - 1, maxExperiments = task$budget,
  deterministic = task$deterministic, seed = task$seed, quiet = TRUE,
  # Its guide advises the t-test where the mean is what counts.
  testType = "t-test"
)
if (length(defaults) == length(task$parameters)) {
  scenario$initConfigurations <- as.data.frame(defaults)
}

cpu <- function() sum(proc.time()[c("user.self", "sys.self")])
start <- cpu()
elites <- irace(scenario, parameters)
cat("\nbest", cpu() - start, as_json(elites[1, ]), "\n")
