# Writes C5.0's results on a folder's tables and folds to its peers.csv: Rscript c50.R FOLDER
library(C50)
folder <- commandArgs(TRUE)[1]

# C5.0 fails on punctuation in names and values.
plain <- function(column) {
  if (is.numeric(column)) column else factor(column, labels = paste0("v", seq_along(levels(factor(column)))))
}

results <- NULL
for (file in list.files(file.path(folder, "tables"))) {
  name <- sub("[.]csv$", "", file)
  table <- read.csv(file.path(folder, "tables", file), na.strings = "")
  fold <- scan(file.path(folder, "folds", paste0(name, ".txt")), quiet = TRUE)
  label <- plain(as.character(table[[ncol(table)]]))
  inputs <- table[-ncol(table)]
  # It also fails on constant columns.
  inputs <- inputs[sapply(inputs, function(column) length(unique(column)) > 1)]
  inputs <- setNames(as.data.frame(lapply(inputs, plain)), paste0("x", seq_along(inputs)))
  trees <- lapply(0:4, function(k) C5.0(inputs[fold != k, ], label[fold != k]))
  correct <- sapply(0:4, function(k) sum(predict(trees[[k + 1]], inputs[fold == k, ]) == label[fold == k]))
  leaves <- mean(sapply(trees, function(tree) tree$size))
  results <- rbind(results, data.frame(dataset = name, peer = "c50", accuracy = sum(correct) / length(label), leaves))
}
write.csv(results, file.path(folder, "peers.csv"), row.names = FALSE, quote = FALSE)
