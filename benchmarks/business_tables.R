# Writes 32 business and survey tables with their folds and C5.0's results, for accuracy.py:
#     Rscript business_tables.R FOLDER
# It needs the R packages C50, modeldata, ISLR and AER, which hold the tables and their credits.
library(C50)
folder <- commandArgs(TRUE)[1]
targets <- list(
  modeldata = c(
    credit_data = "Status", attrition = "Attrition", mlc_churn = "churn", wa_churn = "churn",
    lending_club = "Class", stackoverflow = "Remote", hpc_data = "class", ad_data = "Class",
    cells = "class", taxi = "tip", scat = "Species"
  ),
  ISLR = c(
    OJ = "Purchase", Default = "default", Caravan = "Purchase", College = "Private",
    Carseats = "ShelveLoc", Wage = "jobclass"
  ),
  AER = c(
    HMDA = "deny", CreditCard = "owner", SwissLabor = "participation", HealthInsurance = "insurance",
    SmokeBan = "smoker", NMES1988 = "insurance", CPS1985 = "occupation", BankWages = "job",
    GSS7402 = "lowincome16", CollegeDistance = "income", DoctorVisits = "private",
    PSID1976 = "participation", HousePrices = "aircon", Medicaid1986 = "program", RecreationDemand = "ski"
  )
)
# A train-or-test flag, and columns that give the label away.
dropped <- list(cells = "case", PSID1976 = c("hours", "wage", "repwage"))

for (part in c("tables", "folds")) dir.create(file.path(folder, part), recursive = TRUE)
results <- NULL
for (package in names(targets)) for (name in names(targets[[package]])) {
  target <- targets[[package]][[name]]
  table <- as.data.frame(get(data(list = name, package = package)))
  label <- factor(as.character(table[[target]]))
  table <- table[, !(names(table) %in% c(target, dropped[[name]]))]
  table[] <- lapply(table, function(column) if (is.numeric(column)) column else factor(as.character(column)))
  set.seed(1)
  fold <- integer(length(label))
  fold[order(label, runif(length(label)))] <- (seq_along(label) - 1) %% 5
  write.csv(cbind(table, label), file.path(folder, "tables", paste0(name, ".csv")), row.names = FALSE, na = "")
  writeLines(as.character(fold), file.path(folder, "folds", paste0(name, ".txt")))

  # C5.0 fails on constant columns, and on punctuation in names and values.
  table <- table[, sapply(table, function(column) length(unique(column)) > 1)]
  plain <- function(column) if (is.factor(column)) factor(column, labels = paste0("v", seq_along(levels(column)))) else column
  table <- setNames(as.data.frame(lapply(table, plain)), paste0("x", seq_along(table)))
  label <- plain(label)
  trees <- lapply(0:4, function(k) C5.0(table[fold != k, ], label[fold != k]))
  correct <- sapply(0:4, function(k) sum(predict(trees[[k + 1]], table[fold == k, ]) == label[fold == k]))
  leaves <- mean(sapply(trees, function(tree) tree$size))
  results <- rbind(results, data.frame(dataset = name, peer = "c50", accuracy = sum(correct) / length(label), leaves))
}
write.csv(results, file.path(folder, "peers.csv"), row.names = FALSE, quote = FALSE)
