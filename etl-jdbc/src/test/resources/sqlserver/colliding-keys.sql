select * into "#stage1" from (select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
select * into "#stage2" from (select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
INSERT BULK "#stage1" ([code] NVARCHAR(9) , [millrace_row] BIGINT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- N'a', 0
-- N'a ', 1
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 612df574-f426-373b-ad53-810266fd8d3b'
select 1 from "dbo"."t" where 1 = 1
select "code", max("millrace_row") from "#stage1" where not ("code" is null) group by "code" having count(*) > 1
select * into "#stage3" from (select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
insert into "#stage3" ("code", "millrace_row") select "code", max("millrace_row") from "#stage1" where not ("code" is null) group by "code" having count(*) > 1
select "#stage1"."millrace_row", "#stage1"."code", "#stage3"."code" from "#stage1", "#stage3" where "#stage3"."code" = "#stage1"."code" and cast("#stage3"."code" as varbinary(max)) <> cast("#stage1"."code" as varbinary(max)) order by 1
drop table if exists "#stage3"
drop table if exists "#stage2"
drop table if exists "#stage1"
