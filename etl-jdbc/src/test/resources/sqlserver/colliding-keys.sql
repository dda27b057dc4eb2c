select * into "#stage1" from (select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
INSERT BULK "#stage1" ([code] NVARCHAR(9) , [millrace_row] BIGINT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- N'a', 0
-- N'a ', 1
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 612df574-f426-373b-ad53-810266fd8d3b'
SET ROWCOUNT 1
select max("millrace_row"), min("millrace_row") from "#stage1" group by "code" having count(distinct cast("#stage1"."code" as varbinary(max))) > 1 order by max("millrace_row")
select "code" from "#stage1" where "millrace_row" = 1
select "code" from "#stage1" where "millrace_row" = 0
SET ROWCOUNT 0
drop table if exists "#stage1"
