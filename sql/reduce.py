"""Runs the three queries beside this file on Spark: spark-submit sql/reduce.py RAW OUT FIRST_DAY LAST_DAY

RAW holds spins.csv, artist-stations.csv and listens.csv. OUT gets a folder of CSV parts for each.
"""

import sys
from datetime import date
from pathlib import Path

from pyspark.sql import SparkSession

raw, out, first_day, last_day = sys.argv[1:]
# Horotone's days are UTC days.
spark = SparkSession.builder.appName("horotone").config("spark.sql.session.timeZone", "UTC").getOrCreate()
window = {"first_day": date.fromisoformat(first_day), "last_day": date.fromisoformat(last_day)}
spark.sql("SELECT :first_day AS first_day, :last_day AS last_day", window).createOrReplaceTempView("lookback")

for name in ("spins", "artist-stations", "listens"):
    log = spark.read.csv(f"{raw}/{name}.csv", header=True, escape='"')
    log = log.withColumn("played_at", log["played_at"].cast("timestamp"))
    log.createOrReplaceTempView("raw_" + name.replace("-", "_"))
    counts = spark.sql(Path(__file__).with_name(f"{name}.sql").read_text())
    counts.write.csv(f"{out}/{name}", header=True, escape='"')
